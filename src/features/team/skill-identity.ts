import path from 'node:path';
import { findSkillProject } from '../../agents/claude/project-folders.ts';
import { digest } from '../../core/base/digest.ts';
import type { Skill } from '../../core/domain/skill.ts';
import type { SharedSkill } from '../../core/domain/team.ts';
import type { Paths } from '../../core/system/paths.ts';
import { matchInstalledSkill } from '../../engine/catalog/match-installed-skill.ts';
import type { InvocationChange } from '../../engine/store/team.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { isSameRepository, locateInRepository, type RepositoryLocation } from './repository.ts';

/** A history may have been recorded under another home folder than today's. */
const HOME_FOLDER = /^(\/root|(\/home|\/Users|[A-Za-z]:\\Users)[/\\][^/\\]+)$/;

/** A skill's name, and the folder of the project that owns it, if one does. */
interface SkillCopy {
  readonly name: string;
  readonly project: string | null;
}

/** The project whose `.claude/skills` holds this folder. */
function findOwningProject(paths: Paths, folder: string | null): string | null {
  const owner = findSkillProject(folder);
  if (owner === null || owner === paths.home || HOME_FOLDER.test(owner)) return null;
  return path.join(owner, '.claude') === paths.claude ? null : owner;
}

/** A listing of one folder calls all its skills the user's, even if that folder is a project's. */
function toSkillCopy(paths: Paths, { name, scope, owner, folder }: Skill): SkillCopy {
  return { name, project: scope === 'project' ? owner : scope === 'user' ? findOwningProject(paths, folder) : null };
}

/** Null for a name that only a hook logged and that matches no skill: it may be a typo or a password. */
export function findInvokedCopy(paths: Paths, installed: readonly Skill[], use: InvocationChange): SkillCopy | null {
  const skill = matchInstalledSkill(installed, use);
  const project = findOwningProject(paths, use.folder);
  const ranElsewhere =
    project !== null && ![skill?.folder, path.dirname(skill?.realPath ?? '')].includes(use.folder ?? '');
  if (skill && !ranElsewhere) return toSkillCopy(paths, skill);
  return use.source === 'hook' ? null : { name: use.skill, project };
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

/** For each installed skill, the ids under which machines have sent it. */
export function matchInstalled(
  workspace: Workspace,
  installed: readonly Skill[],
  shared: readonly SharedSkill[],
): Map<Skill, string[]> {
  const identify = createSkillIdentifier(workspace);
  const byKey = new Map<string, SharedSkill[]>();
  for (const each of shared) byKey.set(each.key, [...(byKey.get(each.key) ?? []), each]);
  // A command that a skill beside it hides has the same identity, and none of its uses.
  const isHiddenByTwin = (skill: Skill): boolean =>
    skill.shadowedBy !== null &&
    installed.some((other) => other.path === skill.shadowedBy && other.owner === skill.owner);
  return new Map(
    installed.map((skill) => {
      const copy = toSkillCopy(workspace.paths, skill);
      const own = identify(copy);
      const namesakes = isHiddenByTwin(skill) ? [] : (byKey.get(own.key) ?? []);
      const same = namesakes.filter((each) => copy.project === null || isSameRepository(own, each));
      return [skill, same.map(({ id }) => id)];
    }),
  );
}
