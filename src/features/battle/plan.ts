import { type Battle, type BattlePlan, MAX_REPEATS } from '../../core/domain/battle.ts';
import type { CostEstimate } from '../../core/domain/model-call.ts';
import { addEstimates } from '../../core/domain/model-call.ts';
import { listCriteriaQuestions } from '../../core/domain/trial-score.ts';
import { createGrader } from '../../engine/grade/grader.ts';
import type { Budget } from '../../engine/llm/budget.ts';
import type { Model } from '../../engine/llm/model.ts';
import type { Store } from '../../engine/store/store.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { hasUncommittedChanges } from '../../engine/trials/checkout.ts';
import { listUngradedAssertions } from '../../engine/trials/grade-trial.ts';
import type { Runner } from '../../engine/trials/runner.ts';
import { withTrialIncidents } from '../../engine/trials/trial-incidents.ts';
import { openTrials, type Trials } from '../../engine/trials/trials.ts';
import { type BattleSize, estimateDetectableGap, mean } from './statistics.ts';
import { scheduleTrials, type TrialSchedule } from './trial-schedule.ts';
import { listContenderWarnings, listOmissionWarnings } from './warnings.ts';

/** A placeholder of typical length for the record of a trial that has not run yet. */
const PLACEHOLDER_RECORD = ' '.repeat(12_000);

/** The judge must use the same budget. */
export interface BattleDeps {
  readonly judge: Model;
  readonly budget: Budget;
  readonly runner?: Runner;
  readonly report?: (progress: string) => void;
}

function estimateJudging(store: Store, judge: Model, trials: Trials, { entries }: TrialSchedule): CostEstimate {
  const grader = createGrader(store, judge);
  const each = entries.map(({ spec, criteria }): CostEstimate => {
    const trial = trials.stored(spec);
    const questions = trial?.failure ? 0 : listCriteriaQuestions(criteria).filter(({ check }) => check === null).length;
    if (questions === 0) return { calls: 0, usd: 0 };
    const { truth } = spec.task;
    if (trial) {
      const ungraded = listUngradedAssertions(spec, trial, criteria);
      return grader.estimate([withTrialIncidents(trial.execution, spec.contender, ungraded)], ungraded, { truth });
    }
    const request = { system: '', prompt: PLACEHOLDER_RECORD, schema: null, answerTokens: 300 + 200 * questions };
    return { calls: 1, usd: judge.estimate(request) };
  });
  return each.reduce(addEstimates);
}

/** The fewest repeats, from those of `size` up, at which some result could name a winner. */
export function findRepeatsNeeded(size: BattleSize): number {
  let { repeats } = size;
  while (repeats < MAX_REPEATS && estimateDetectableGap({ ...size, repeats }, 1) === null) repeats++;
  return repeats;
}

/** Calls no model and stores nothing. */
export async function planBattle(workspace: Workspace, battle: Battle, deps: BattleDeps): Promise<BattlePlan> {
  const { paths, store } = workspace;
  const { judge, budget, runner } = deps;
  const schedule = await scheduleTrials(paths, battle, judge);
  const { checkout, tasks, entries } = schedule;
  const trials = openTrials(workspace, budget, { since: battle.reuseSince, runner });
  const toRun = trials.estimate(entries.map(({ spec }) => spec));
  const toJudge = estimateJudging(store, judge, trials, schedule);
  const [payer, judgePayer, dirty] = await Promise.all([
    toRun.calls > 0 ? trials.payer() : null,
    toJudge.calls > 0 ? judge.payer() : null,
    checkout !== null && hasUncommittedChanges(paths, checkout),
  ]);
  const { repeats, models } = battle.settings;
  const size = { contenders: battle.contenders.length, tasks: tasks.length * models.length, repeats };
  const counts = entries.map(({ criteria }) => [...criteria.assertions, ...criteria.facts, ...criteria.soft].length);
  const isComparison = size.contenders > 1;
  const detectableGap = isComparison ? estimateDetectableGap(size, mean(counts)) : null;
  return {
    battle,
    tasks,
    trials: entries.length,
    toRun,
    toJudge,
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
