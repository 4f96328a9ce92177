import { isInPeriod, type Period } from '../../core/base/time.ts';
import type { Assessment } from '../../core/domain/assessment.ts';
import { type CostSummary, summarizeCost } from '../../core/domain/cost-summary.ts';
import type { GradedRun } from '../../core/domain/graded-run.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { loadRunSummaries } from '../diagnose/run-summaries.ts';

/** A skill's stored runs in a period. `cost.runs` counts them. */
export interface RunTotals {
  readonly troubled: number;
  readonly cost: CostSummary;
}

export function totalRuns(
  workspace: Workspace,
  runs: readonly GradedRun[],
  period: Period,
  assessment: Assessment | null,
): RunTotals {
  const inPeriod = runs.filter(({ at }) => isInPeriod(at, period));
  if (assessment && inPeriod.length === runs.length)
    return { troubled: assessment.trouble.runs, cost: assessment.cost };
  const summaries = [...loadRunSummaries(workspace, inPeriod).values()];
  return {
    troubled: summaries.filter(({ incidents }) => incidents.some(({ own, trouble }) => own && trouble)).length,
    cost: summarizeCost(summaries, workspace.config.prices),
  };
}
