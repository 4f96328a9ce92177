import { MAIN_AGENT } from '../../core/domain/invocation.ts';
import type { Skill } from '../../core/domain/skill.ts';
import { listSkills } from '../catalog/catalog.ts';
import { createPlaceFinder } from '../catalog/identity/worktree-places.ts';
import { createInstalledMatcher } from '../catalog/match-installed-skill.ts';
import { loadForgotten } from '../store/forgotten.ts';
import type { Workspace } from '../store/workspace.ts';

/** Gives recorded uses their canonical names: from the installed skills, or else from what the record shows. */
export class SkillNameResolver {
  private readonly projects = new Set<string | null>();
  private skills: readonly Skill[] = [];
  private match = createInstalledMatcher([]);
  private readonly names = new Map<string, string>();
  /** The installed skills that were given a use, by path. */
  readonly used = new Map<string, Skill>();

  constructor(private readonly workspace: Workspace) {}

  /** Lists the skills of these uses' projects. That also stores their current revisions, which runs are matched to. */
  async prepare(uses: readonly { readonly project: string | null; readonly at: number }[]): Promise<void> {
    const forgotten = loadForgotten(this.workspace.store);
    const projects = uses.filter(({ project, at }) => !forgotten.project(project, at)).map(({ project }) => project);
    const unseen = [...new Set(projects)].filter((project) => !this.projects.has(project));
    if (unseen.length === 0) return;
    const folders = unseen.filter((project) => project !== null);
    const { skills } = await listSkills(this.workspace, folders);
    for (const project of unseen) this.projects.add(project);
    this.skills = [...new Map([...this.skills, ...skills].map((skill) => [skill.path, skill])).values()];
    this.match = createInstalledMatcher(this.skills);
    // A worktree or a folder may be gone by the time that a report needs to know which project it was.
    const owners = skills.flatMap(({ scope, owner }) => (scope === 'project' ? owner : []));
    if (owners.length > 0) createPlaceFinder(this.workspace, [...owners, ...folders]);
  }

  name(
    use: { readonly skill: string; readonly folder: string | null; readonly project: string | null },
    agent: string = MAIN_AGENT,
  ): string {
    const key = JSON.stringify([use.skill, use.folder, use.project, agent]);
    const known = this.names.get(key);
    if (known !== undefined) return known;
    const skill = this.match.byFolder(use) ?? this.match.byName(use, ({ agents }) => agents.includes(agent));
    if (skill) this.used.set(skill.path, skill);
    const name = skill?.name ?? use.skill;
    this.names.set(key, name);
    return name;
  }
}
