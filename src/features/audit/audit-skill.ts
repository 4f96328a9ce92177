import { errorCode, errorMessage, tryOr, UserError } from '../../core/base/user-error.ts';
import { type Assessment, isOwnSuite } from '../../core/domain/assessment.ts';
import { hasCabinetName } from '../../core/domain/cabinet-triage.ts';
import type { Finding } from '../../core/domain/finding.ts';
import type { GradedRun } from '../../core/domain/graded-run.ts';
import { findAssessmentLog } from '../../core/domain/revision.ts';
import type { Skill } from '../../core/domain/skill.ts';
import { readText } from '../../core/system/read-text.ts';
import { findSuite } from '../../engine/catalog/find-suite.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { assessSkillWithRuns } from '../assess/assess.ts';
import { logAssessment, logsInState } from '../assess/assessment-log.ts';
import type { AssessOptions } from '../assess/options.ts';
import { listHookOnlyTimes, loadTargetRuns } from '../assess/target.ts';
import { diagnoseSkill } from '../diagnose/diagnose-skill.ts';
import { summarizeActivity } from './activity.ts';
import { loadDeclineDiff, outlineFailedRuns } from './failed-runs.ts';
import type { AuditPeriods } from './periods.ts';
import { totalRuns } from './run-totals.ts';
import { isEnabledSkill, type UsedTarget } from './targets.ts';
import type { AuditedSkill } from './types.ts';

export interface SkillAuditResult extends AuditedSkill {
  readonly target: UsedTarget;
  readonly failure: Finding | null;
  /** Of the edit with which its decline began. */
  readonly diff?: readonly string[];
  /** Why no battle could be queued for its decline. */
  readonly queueError?: string;
}

/**
 * Audits run unattended, so they write a log only for a skill with its own suite, and change SKILL.md only when the
 * config asks for that.
 */
function shouldWriteLog(workspace: Workspace, skill: Skill, { suite }: Assessment, unattended: boolean): boolean {
  if (!isOwnSuite(suite)) return false;
  if (logsInState(workspace, skill, unattended)) return true;
  return workspace.config.log === 'inline' || findAssessmentLog(readText(skill.path) ?? '') === null;
}

function failureFinding({ paths }: Workspace, { name, skill }: UsedTarget, error: unknown): Finding {
  const message = error instanceof UserError ? `${error.message} ${error.hint}` : errorMessage(error);
  const failure = { message, action: null, evidence: [`${skill?.path}`] };
  try {
    findSuite(paths, { name, folder: skill?.folder ?? null });
    return { kind: 'not-assessed', ...failure };
  } catch {
    return { kind: 'broken-suite', ...failure };
  }
}

/** Assesses one skill. An error becomes its `failure`, except a database error, which ends the audit. */
export async function auditSkill(
  workspace: Workspace,
  target: UsedTarget,
  periods: AuditPeriods,
  { unattended, ...options }: AssessOptions & { readonly unattended: boolean },
): Promise<SkillAuditResult> {
  const { name, skill } = target;
  const known = { target, name, path: skill?.path ?? null, project: skill?.scope === 'project' ? skill.owner : null };
  const summarize = (
    runs: readonly GradedRun[],
    positions: readonly number[],
    assessment: Assessment | null,
  ): Pick<AuditedSkill, 'assessment' | 'activity' | 'totals' | 'news'> => {
    const hasOthers = target.invocations > runs.length || hasCabinetName(name);
    const otherUses = hasOthers ? listHookOnlyTimes(workspace.store, target) : [];
    return {
      assessment,
      activity: summarizeActivity(runs, positions, otherUses, periods, workspace.now()),
      totals: totalRuns(workspace, runs, periods.table, assessment),
      news: totalRuns(workspace, runs, periods.news, assessment),
    };
  };
  try {
    const examined = await assessSkillWithRuns(workspace, target, { ...options, log: false, earlierGrades: true });
    const logs =
      options.log !== false &&
      skill &&
      isEnabledSkill(target) &&
      shouldWriteLog(workspace, skill, examined.assessment, unattended);
    const assessment = logs ? logAssessment(workspace, skill, examined.assessment, unattended) : examined.assessment;
    return {
      ...{
        ...known,
        ...summarize(examined.runs, examined.positions, assessment),
        diagnosis: assessment,
        failure: null,
      },
      failedRuns: outlineFailedRuns(workspace, target, assessment),
      diff: loadDeclineDiff(workspace, target, assessment),
    };
  } catch (error) {
    if (errorCode(error)?.startsWith('SQLITE_')) throw error;
    const runs = [...loadTargetRuns(workspace, target).values()];
    const failure = failureFinding(workspace, target, error);
    // Problems need no suite. If they cannot be found either, the failure is already reported.
    const diagnosis = tryOr(null, () => diagnoseSkill(workspace, target, runs, options.costPeriod));
    return { ...known, ...summarize(runs, [], null), diagnosis, failedRuns: new Map(), failure };
  }
}
