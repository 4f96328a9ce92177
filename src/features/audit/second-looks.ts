import { pluralize } from '../../core/base/strings.ts';
import { DAY } from '../../core/base/time.ts';
import { UserError } from '../../core/base/user-error.ts';
import { findAssessmentSuite } from '../../engine/catalog/find-suite.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { listSecondLookRuns } from '../assess/second-look-runs.ts';
import type { AssessmentTarget } from '../assess/target.ts';
import { takeSecondLooks } from '../diagnose/second-look/ask.ts';
import { estimateSecondLooks, type PlannedLook, planSecondLooks } from '../diagnose/second-look/plan.ts';
import type { AuditSpending } from './spending.ts';
import { isEnabledSkill } from './targets.ts';

const WITHIN_DAYS = 14;
const MAX_RUNS = 20;
/** This share of the budget is left for grading and battles, which the user's own suites ask for. */
const RESERVED_SHARE = 0.75;

function findSpareUsd({ config }: Workspace, { budget }: Pick<AuditSpending, 'budget'>): number {
  return budget.leftUsd() - RESERVED_SHARE * Math.min(budget.capUsd, config.budget.weeklyUsd);
}

/** The second looks that an audit can afford now, over all its skills. None without a weekly budget. */
export async function planAuditSecondLooks(
  workspace: Workspace,
  targets: readonly AssessmentTarget[],
  spending: Pick<AuditSpending, 'budget' | 'judge'>,
): Promise<PlannedLook[]> {
  let spareUsd = findSpareUsd(workspace, spending);
  if (!workspace.config.judge.secondLook || spareUsd <= 0) return [];
  const { judge } = spending;
  const runs: string[] = [];
  for (const target of targets.filter(isEnabledSkill)) {
    try {
      // Its runs get their second look in the calls that grade them, in the order of those.
      if (findAssessmentSuite(workspace, target).suite.assertions.some(({ check }) => check === null)) continue;
      runs.push(...(await listSecondLookRuns(workspace, target, { judge }, workspace.now() - WITHIN_DAYS * DAY)));
    } catch (error) {
      // Its assessment meets the same broken suite, and reports it.
      if (!(error instanceof UserError)) throw error;
    }
  }
  return planSecondLooks(workspace, judge, runs, { maxRuns: MAX_RUNS, retry: false }).filter(({ estimateUsd }) => {
    const fits = estimateUsd <= spareUsd;
    if (fits) spareUsd -= estimateUsd;
    return fits;
  });
}

/** Comes before the assessments, so that they report what it finds. */
export async function takeAuditSecondLooks(
  workspace: Workspace,
  targets: readonly AssessmentTarget[],
  spending: AuditSpending,
): Promise<void> {
  const { judge } = spending;
  const planned = await planAuditSecondLooks(workspace, targets, spending);
  const payer = planned.length === 0 ? null : await judge.payer();
  if (payer === null) return;
  const { calls, usd } = estimateSecondLooks(planned);
  spending.announce(`A second look at recent runs: ${pluralize(calls, 'call')} to ${judge.name}`, payer, usd);
  await takeSecondLooks(workspace.store, judge, planned, (cost) => cost <= findSpareUsd(workspace, spending));
}
