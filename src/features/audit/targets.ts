import { DAY } from '../../core/base/time.ts';
import { outcomeAt } from '../../core/domain/graded-run.ts';
import { countUses } from '../../core/domain/invocation.ts';
import { runsAsCabinetMember } from '../../engine/catalog/cabinet-member.ts';
import { findAssessmentSuite } from '../../engine/catalog/find-suite.ts';
import type { SkillIndex } from '../../engine/catalog/identity/types.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { buildOutcomeLayout, gradeHistoryChecks } from '../assess/grade-history.ts';
import { type AssessmentTarget, loadTargetRuns } from '../assess/target.ts';
import { RECENT_DAYS } from './activity.ts';

const LATEST_RUNS = 10;
/** A skill whose latest runs all failed is judged before a healthy one with up to this many times its use. */
const FAILURE_WEIGHT = 20;

export interface UsedTarget extends AssessmentTarget {
  /** Invocations, which leaves out a member's runs as a sub-agent. */
  readonly invocations: number;
}

/** Whether the skill is installed and switched on. */
export function isEnabledSkill({ skill }: AssessmentTarget): boolean {
  return skill !== null && !skill.off;
}

/** Every skill that was used, and every cabinet member, which may have a triage history and no stored run. */
export function listUsedTargets(workspace: Workspace, index: SkillIndex): UsedTarget[] {
  const members = index.installed
    .filter((skill) => skill.shadowedBy === null && runsAsCabinetMember(workspace, { name: skill.name, skill }))
    .map(index.identifyInstalled);
  return [...new Set([...index.used, ...members])].map((identity) => ({
    ...identity,
    index,
    invocations: countUses(identity.uses)?.count ?? 0,
  }));
}

/** Based on the checks, which are free. Their grades are stored, so the assessment does not repeat the work. */
function judgingPriority(workspace: Workspace, target: AssessmentTarget): number {
  const { suite } = findAssessmentSuite(workspace, target);
  if (suite.assertions.every(({ check }) => check !== null)) return 0;
  const layout = buildOutcomeLayout(workspace, target.name, suite);
  const byId = loadTargetRuns(workspace, target);
  gradeHistoryChecks(workspace, layout, byId);
  const runs = [...byId.values()];
  const latest = runs.slice(-LATEST_RUNS);
  const troubled = latest.filter(
    ({ marks, ended }) =>
      ended === 'interrupted' || [...layout.positions.values()].some((at) => outcomeAt(marks, at) === 'unmet'),
  );
  const recent = runs.filter(({ at }) => at >= workspace.now() - RECENT_DAYS * DAY).length;
  return (1 + recent) * (1 + ((FAILURE_WEIGHT - 1) * troubled.length) / Math.max(1, latest.length));
}

/** Sorts skills for the judge: the most used, and those that fail the most checks, come first. */
export function sortByJudgingPriority<T extends AssessmentTarget>(workspace: Workspace, targets: readonly T[]): T[] {
  const ranked = targets.map((target) => {
    try {
      return { target, priority: isEnabledSkill(target) ? judgingPriority(workspace, target) : 0 };
    } catch {
      // Its assessment hits the same error and reports it.
      return { target, priority: 0 };
    }
  });
  return ranked.sort((a, b) => b.priority - a.priority).map(({ target }) => target);
}
