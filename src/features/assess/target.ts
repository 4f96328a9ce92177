import { withoutPluginPrefix } from '../../core/domain/invocation.ts';
import type { GradedRun } from '../../core/domain/outcome-codes.ts';
import type { Skill } from '../../core/domain/skill.ts';
import { listSkills } from '../../engine/catalog/catalog.ts';
import { matchInstalledSkill, type SkillUse } from '../../engine/catalog/match-installed-skill.ts';
import { type ResolvedSkill, resolveSkill } from '../../engine/catalog/resolve-skill.ts';
import { countInvocationsBySkill, listProjects } from '../../engine/store/invocations.ts';
import { listGradedRuns, listHookOnlyInvocations } from '../../engine/store/outcomes.ts';
import type { Store } from '../../engine/store/store.ts';
import type { Workspace } from '../../engine/store/workspace.ts';

/** One copy of a skill, or a name that is only in the history. */
export interface AssessmentTarget extends ResolvedSkill {
  /** The skills of every project in the history. Runs that belong to another of them are left out. */
  readonly installed: readonly Skill[];
}

export async function resolveAssessmentTarget(workspace: Workspace, typedName: string): Promise<AssessmentTarget> {
  const resolved = await resolveSkill(workspace, typedName);
  const projects = listProjects(workspace.store).map(({ project }) => project);
  return { ...resolved, installed: (await listSkills(workspace, [workspace.paths.cwd, ...projects])).skills };
}

/** Other names in the history that differ only in a plugin prefix, such as a plugin's copy of the skill. */
export function listSimilarNames(store: Store, { name }: AssessmentTarget): string[] {
  const recorded = new Set(countInvocationsBySkill(store).map(({ skill }) => skill));
  return [...recorded]
    .filter((other) => other !== name && withoutPluginPrefix(other) === withoutPluginPrefix(name))
    .sort();
}

/** Tells apart the stored assessments of skills with the same name. A plugin's skill already has a unique name. */
export function skillCopyKey({ skill }: ResolvedSkill): string {
  return skill?.scope === 'project' ? skill.owner : '';
}

/** The uses recorded under any of the target's names that belong to this copy of the skill. */
function listOwnUses<T extends Omit<SkillUse, 'skill'>>(
  target: AssessmentTarget,
  recordedAs: (name: string) => T[],
): T[] {
  return [target.name, ...(target.skill?.aliases ?? [])].flatMap((name) => {
    const answers = new Map<string, boolean>();
    let last: { readonly folder: string | null; readonly project: string | null; readonly isOwn: boolean } | undefined;
    return recordedAs(name).filter(({ folder, project }) => {
      // Uses arrive grouped by folder and project, so reuse the last answer: building 100,000 keys is slow.
      if (last?.folder === folder && last.project === project) return last.isOwn;
      const place = `${folder}\0${project}`;
      const isOwn =
        answers.get(place) ??
        matchInstalledSkill(target.installed, { skill: name, folder, project })?.realPath === target.skill?.realPath;
      answers.set(place, isOwn);
      last = { folder, project, isOwn };
      return isOwn;
    });
  });
}

/** By id, oldest first. */
export function loadTargetRuns(store: Store, target: AssessmentTarget): Map<string, GradedRun> {
  const runs = listOwnUses(target, (name) => listGradedRuns(store, name, target.name));
  return new Map(runs.sort((a, b) => a.at - b.at || (a.id < b.id ? -1 : 1)).map((run) => [run.id, run]));
}

/** The times of the invocations that only a hook has reported. */
export function listHookOnlyTimes(store: Store, target: AssessmentTarget): number[] {
  return listOwnUses(target, (name) => listHookOnlyInvocations(store, name)).map(({ at }) => at);
}
