import { digest } from '../../core/base/digest.ts';
import { groupBy } from '../../core/base/maps.ts';
import type { Skill } from '../../core/domain/skill.ts';
import type { SharedSkill } from '../../core/domain/team.ts';
import { loadSkillIndex } from '../../engine/catalog/identity/load-skill-index.ts';
import { findProjectOfSkill } from '../../engine/catalog/identity/origins.ts';
import type { SkillIndex } from '../../engine/catalog/identity/types.ts';
import type { InvocationChange } from '../../engine/store/team.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { isSameRepository, locateInRepository, type RepositoryLocation } from './repository.ts';

/** A skill's name, and the folder of the project that owns it, if one does. */
interface SkillCopy {
  readonly name: string;
  readonly project: string | null;
}

/** Null for a name that only a hook logged and that matches no skill: it may be a typo or a password. */
export function findInvokedCopy(index: SkillIndex, use: InvocationChange): SkillCopy | null {
  const { name, skill, kind, project } = index.identify(use);
  return skill || use.source !== 'hook' ? { name, project: kind === 'project' ? project : null } : null;
}

/** Asks git about each project once. */
export function createSkillIdentifier(workspace: Workspace): (copy: SkillCopy) => Omit<SharedSkill, 'id' | 'name'> {
  const places = new Map<string, RepositoryLocation>();
  return ({ name, project }) => {
    if (project === null)
      return { key: digest('skill', name.normalize()), history: null, remote: null, repository: null };
    const place = places.get(project) ?? locateInRepository(workspace, project);
    places.set(project, place);
    const { within, history, remote, repository } = place;
    return { key: digest('project', within, name.normalize()), history, remote, repository };
  };
}

/** For each installed skill, the ids under which machines have sent it, by any name that it has had here. */
export async function matchInstalled(
  workspace: Workspace,
  installed: readonly Skill[],
  shared: readonly SharedSkill[],
): Promise<Map<Skill, string[]>> {
  const index = await loadSkillIndex(workspace);
  const identify = createSkillIdentifier(workspace);
  const byKey = groupBy(shared, ({ key }) => key);
  // A command that a skill beside it hides has the same identity, and none of its uses.
  const isHiddenByTwin = (skill: Skill): boolean =>
    skill.shadowedBy !== null &&
    installed.some((other) => other.path === skill.shadowedBy && other.owner === skill.owner);
  return new Map(
    installed.map((skill) => {
      const project = findProjectOfSkill(workspace.paths, skill);
      const { names } = index.identifyInstalled(skill);
      const taken = (name: string): boolean => name !== skill.name && installed.some((other) => other.name === name);
      const same = (isHiddenByTwin(skill) ? [] : names.filter((name) => !taken(name))).flatMap((name) => {
        const own = identify({ name, project });
        return (byKey.get(own.key) ?? []).filter((each) => project === null || isSameRepository(own, each));
      });
      return [skill, same.map(({ id }) => id)];
    }),
  );
}
