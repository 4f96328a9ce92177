import { DAY } from '../../core/base/time.ts';
import type { Run } from '../../core/domain/marks.ts';
import { namedSkill } from '../../engine/catalog/editable.ts';
import { newSuiteFile } from '../../engine/catalog/find-suite.ts';
import type { Model } from '../../engine/llm/model.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import type { Loaded } from './history.ts';
import { hookOnlyTimes, type Target } from './target.ts';

const MONTH = 30 * DAY;
/** The protocol's least use in a month. */
export const FEW_RUNS = 3;

/** What the findings rest on, besides the assessment itself. */
export interface Circumstances {
  readonly runs: number;
  readonly runsThisMonth: number;
  readonly lastRunAt: number | null;
  /** Of the sampled executions and this month's, newest first. */
  readonly interrupted: readonly string[];
  readonly recentExecutions: number;
  /** Where a suite of the skill's own would go. */
  readonly ownSuiteFile: string;
  readonly judgeStopped: { readonly byBudget: boolean; readonly message: string } | null;
}

export function circumstancesOf(
  { store, paths, now }: Workspace,
  target: Target,
  runs: ReadonlyMap<string, Run>,
  sample: readonly Loaded[],
  judge: Model,
): Circumstances {
  const monthAgo = now() - MONTH;
  const all = [...runs.values()];
  const times = all.map(({ at }) => at);
  const isPlenty = sample.length > 0 && (times.at(-FEW_RUNS) ?? 0) >= monthAgo;
  const uses = isPlenty ? times : times.concat(hookOnlyTimes(store, target)).sort((a, b) => a - b);
  const sampled = new Set(sample.map(({ run }) => run.id));
  const recent = all.filter(({ id, at, gradable }) => gradable && (at >= monthAgo || sampled.has(id))).reverse();
  const { skill, name } = target;
  const stopped = judge.stopped();
  return {
    runs: uses.length,
    runsThisMonth: uses.filter((at) => at >= monthAgo).length,
    lastRunAt: uses.at(-1) ?? null,
    interrupted: recent.filter(({ ended }) => ended === 'interrupted').map(({ id }) => id),
    recentExecutions: recent.length,
    ownSuiteFile: newSuiteFile(paths, namedSkill(name, skill)),
    judgeStopped: stopped && { byBudget: stopped.kind === 'over-budget', message: stopped.message },
  };
}
