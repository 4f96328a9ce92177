import { isInPeriod, type Period } from '../../core/base/time.ts';
import type { Assessment } from '../../core/domain/assessment.ts';
import { type CostSummary, summarizeCost } from '../../core/domain/cost.ts';
import type { GradedRun } from '../../core/domain/outcome-codes.ts';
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
  const ids = runs.flatMap(({ id, at }) => (isInPeriod(at, period) ? id : []));
  if (assessment && ids.length === runs.length) return { troubled: assessment.trouble.runs, cost: assessment.cost };
  const summaries = ids.length === 0 ? [] : [...loadRunSummaries(workspace, ids).values()];
  return {
    troubled: summaries.filter(({ incidents }) => incidents.some(({ own, trouble }) => own && trouble)).length,
    cost: summarizeCost(summaries, workspace.config.prices),
  };
}
