import { bareName } from '../../core/domain/invocation.ts';
import type { Run } from '../../core/domain/outcome-codes.ts';
import type { Skill } from '../../core/domain/skill.ts';
import { skillFor, type Use } from '../../engine/catalog/match-installed-skill.ts';
import { listSkills } from '../../engine/catalog/catalog.ts';
import { type ResolvedSkill, resolveSkill } from '../../engine/catalog/resolve-skill.ts';
import { listProjects, tallyInvocations } from '../../engine/store/invocations.ts';
import { listHookOnly, listRuns } from '../../engine/store/outcomes.ts';
import type { Store } from '../../engine/store/store.ts';
import type { Workspace } from '../../engine/store/workspace.ts';

/** One copy of a skill, or a name that is only in the history. */
export interface Target extends ResolvedSkill {
  /** The skills of every project in the history. Runs that belong to another of them are left out. */
  readonly installed: readonly Skill[];
}

export async function resolveTarget(workspace: Workspace, typedName: string): Promise<Target> {
  const resolved = await resolveSkill(workspace, typedName);
  const projects = listProjects(workspace.store).map(({ project }) => project);
  return { ...resolved, installed: (await listSkills(workspace, [workspace.paths.cwd, ...projects])).skills };
}

/** Other names in the history that differ only in a plugin prefix, such as a plugin's copy of the skill. */
export function namesakesOf(store: Store, { name }: Target): string[] {
  const recorded = new Set(tallyInvocations(store).map(({ skill }) => skill));
  return [...recorded].filter((other) => other !== name && bareName(other) === bareName(name)).sort();
}

/** Tells apart the stored assessments of skills with the same name. A plugin's skill already has a unique name. */
export function copyOf({ skill }: ResolvedSkill): string {
  return skill?.scope === 'project' ? skill.owner : '';
}

/** The uses recorded under any of the target's names that belong to this copy of the skill. */
function listOwnUses<T extends Omit<Use, 'skill'>>(target: Target, recordedAs: (name: string) => T[]): T[] {
  return [target.name, ...(target.skill?.aliases ?? [])].flatMap((name) => {
    const answers = new Map<string, boolean>();
    let last: { readonly folder: string | null; readonly project: string | null; readonly isOwn: boolean } | undefined;
    return recordedAs(name).filter(({ folder, project }) => {
      // Uses arrive grouped by folder and project, so reuse the last answer: building 100,000 keys is slow.
      if (last?.folder === folder && last.project === project) return last.isOwn;
      const place = `${folder}\0${project}`;
      const isOwn =
        answers.get(place) ??
        skillFor(target.installed, { skill: name, folder, project })?.realPath === target.skill?.realPath;
      answers.set(place, isOwn);
      last = { folder, project, isOwn };
      return isOwn;
    });
  });
}

/** By id, oldest first. */
export function runsOf(store: Store, target: Target): Map<string, Run> {
  const runs = listOwnUses(target, (name) => listRuns(store, name, target.name));
  return new Map(runs.sort((a, b) => a.at - b.at || (a.id < b.id ? -1 : 1)).map((run) => [run.id, run]));
}

/** The times of the invocations that only a hook has reported. */
export function hookOnlyTimes(store: Store, target: Target): number[] {
  return listOwnUses(target, (name) => listHookOnly(store, name)).map(({ at }) => at);
}
