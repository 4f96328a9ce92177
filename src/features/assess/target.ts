import { findSkillProject } from '../../agents/registry/agents.ts';
import { groupBy } from '../../core/base/maps.ts';
import { memoizeWithin } from '../../core/base/memoize.ts';
import { isInFuture } from '../../core/base/time.ts';
import type { AssessmentRecord } from '../../core/domain/assessment.ts';
import type { GradedRun } from '../../core/domain/graded-run.ts';
import { withoutPluginPrefix } from '../../core/domain/invocation.ts';
import { listOwnRecords } from '../../engine/catalog/identity/own-records.ts';
import type { IndexedSkill } from '../../engine/catalog/identity/types.ts';
import { resolveSkill } from '../../engine/catalog/resolve-skill.ts';
import { listAssessedCopies, listAssessments } from '../../engine/store/assessments.ts';
import { listGradedRuns, listHookOnlyInvocations } from '../../engine/store/outcomes.ts';
import type { Store } from '../../engine/store/store.ts';
import type { Workspace } from '../../engine/store/workspace.ts';

/** One skill, installed or only in the history. Runs of other skills with its name are left out. */
export type AssessmentTarget = IndexedSkill;

export function resolveAssessmentTarget(workspace: Workspace, typedName: string): Promise<AssessmentTarget> {
  return resolveSkill(workspace, typedName);
}

/** Other names in the history that differ only in a plugin prefix, such as a plugin's copy of the skill. */
export function listSimilarNames({ name, index }: AssessmentTarget): string[] {
  const recorded = new Set(index.used.map((other) => other.name));
  return [...recorded]
    .filter((other) => other !== name && withoutPluginPrefix(other) === withoutPluginPrefix(name))
    .sort();
}

/** Tells apart the stored assessments of skills with the same name. A plugin's skill already has a unique name. */
export function skillCopyKey({ skill, kind, project }: AssessmentTarget): string {
  if (skill) return skill.scope === 'project' ? skill.owner : '';
  return kind === 'project' ? (project ?? '') : '';
}

/** Many projects can have a skill of one name, and each must not go through them all. */
const assessedCopies = memoizeWithin<Map<string, string[]>>();

/** Its stored assessments, oldest first, whichever name or folder it had at the time. */
export function listOwnAssessments(store: Store, target: AssessmentTarget): AssessmentRecord[] {
  const { names, uses, project, index, key } = target;
  const own = skillCopyKey(target);
  const folders = new Set([
    own,
    ...uses.flatMap((use) => (own && (findSkillProject(use.folder) ?? use.project)) || []),
  ]);
  const ran = ({ uses }: Pick<AssessmentTarget, 'uses'>, revision: string | null): boolean =>
    revision !== null && uses.some((use) => use.revision === revision);
  const isOwn = ({ copy, revision }: AssessmentRecord): boolean => {
    if (copy !== '') return true;
    // A personal skill shares the empty key with skills that were not installed, so the text decides.
    const isAnothers = index.used.some(
      (other) => other.key !== key && names.includes(other.name) && ran(other, revision),
    );
    return own === '' ? ran(target, revision) || !isAnothers : ran(target, revision) && !isAnothers;
  };
  const listCopies = (name: string): string[] => {
    if (own === '') return [''];
    const byFolder = assessedCopies(index, name, () =>
      groupBy(listAssessedCopies(store, name).filter(Boolean), index.identifyFolder),
    );
    return ['', ...folders, ...(byFolder.get(index.identifyFolder(project ?? own)) ?? [])];
  };
  return names
    .flatMap((name) => listAssessments(store, name, listCopies(name)).filter(isOwn))
    .sort((a, b) => a.at - b.at);
}

/** By id, oldest first. Runs that are dated in the future are left out, since they would stay the latest for good. */
export function loadTargetRuns(
  { store, now }: Workspace,
  target: AssessmentTarget,
  agent?: string,
): Map<string, GradedRun> {
  const time = now();
  // Many projects can have a skill of one name.
  const projects = target.kind === 'project' ? [...new Set(target.uses.map(({ project }) => project ?? ''))] : null;
  const own = listOwnRecords(target, (name) => listGradedRuns(store, name, target.name, projects));
  const runs = own.filter((run) => !isInFuture(run.at, time) && (!agent || run.agent === agent));
  return new Map(runs.sort((a, b) => a.at - b.at || (a.id < b.id ? -1 : 1)).map((run) => [run.id, run]));
}

/** The times of the invocations that only a hook has reported. */
export function listHookOnlyTimes(store: Store, target: AssessmentTarget): number[] {
  return listOwnRecords(target, (name) => listHookOnlyInvocations(store, name)).map(({ at }) => at);
}
