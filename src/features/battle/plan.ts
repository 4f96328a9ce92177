import { UserError } from '../../core/base/user-error.ts';
import { type Battle, type BattlePlan, MAX_REPEATS } from '../../core/domain/battle.ts';
import type { Budget } from '../../engine/llm/budget.ts';
import type { Model } from '../../engine/llm/model.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { hasUncommittedChanges } from '../../engine/trials/checkout.ts';
import type { Runner } from '../../engine/trials/runner.ts';
import { openTrials } from '../../engine/trials/trials.ts';
import { estimateBattle } from './estimate.ts';
import { loadPastRuns } from './past-runs.ts';
import { measureBattle } from './rounds.ts';
import { type BattleSize, couldNameWinner, estimateDetectableGap } from './statistics.ts';
import { scheduleTrials } from './trial-schedule.ts';
import { listContenderWarnings, listOmissionWarnings } from './warnings.ts';

/** The judge must use the same budget. */
export interface BattleDeps {
  readonly judge: Model;
  readonly budget: Budget;
  readonly runner?: Runner;
  readonly report?: (progress: string) => void;
}

/** The fewest repeats, from those of `size` up, at which some result could name a winner. */
export function findRepeatsNeeded(size: BattleSize): number {
  let { repeats } = size;
  while (repeats < MAX_REPEATS && !couldNameWinner({ ...size, repeats })) repeats++;
  return repeats;
}

/** Calls no model and stores nothing. */
export async function planBattle(workspace: Workspace, battle: Battle, deps: BattleDeps): Promise<BattlePlan> {
  const { paths } = workspace;
  const { judge, budget, runner } = deps;
  const schedule = await scheduleTrials(paths, battle, judge);
  if (battle.settings.pairwise && !schedule.judged)
    throw new UserError('--pairwise needs a judge.', 'Leave it out, or give --judge claude or --judge-command.');
  const { checkout, tasks } = schedule;
  const pastRuns = await loadPastRuns(workspace, battle.contenders);
  const trials = openTrials(workspace, budget, { since: battle.reuseSince, runner, pastRuns });
  const estimate = await estimateBattle(workspace, battle, schedule, { trials, judge });
  const { toRun, toJudge } = estimate;
  const [payer, judgePayer, dirty] = await Promise.all([
    toRun.calls > 0 ? trials.payer() : null,
    toJudge.calls > 0 ? judge.payer() : null,
    checkout !== null && hasUncommittedChanges(paths, checkout),
  ]);
  const size = measureBattle(battle, schedule);
  const isComparison = size.contenders > 1;
  const detectableGap = isComparison ? estimateDetectableGap(size) : null;
  return {
    battle,
    tasks,
    ...estimate,
    payer,
    judge: schedule.judged ? { name: judge.name, payer: judgePayer } : null,
    obstacle: trials.stopped()?.message ?? null,
    capUsd: Math.min(budget.capUsd, budget.leftUsd()),
    checkout,
    detectableGap,
    repeatsNeeded: isComparison && detectableGap === null ? findRepeatsNeeded(size) : null,
    warnings: [
      ...listContenderWarnings(battle, tasks),
      ...listOmissionWarnings(battle, schedule),
      ...(dirty ? ['Uncommitted changes are left out of the trials. Commit them first if the tasks need them.'] : []),
    ],
  };
}
