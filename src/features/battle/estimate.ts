import type { Battle, BattlePlan } from '../../core/domain/battle.ts';
import { addEstimates, type CostEstimate } from '../../core/domain/model-call.ts';
import { listCriteriaQuestions } from '../../core/domain/trial-score.ts';
import { COMPARISON_ANSWER_TOKENS } from '../../engine/grade/compare-runs.ts';
import { createGrader } from '../../engine/grade/grader.ts';
import type { Model } from '../../engine/llm/model.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { gradeTrial, listUngradedAssertions } from '../../engine/trials/grade-trial.ts';
import { withTrialIncidents } from '../../engine/trials/trial-incidents.ts';
import type { Trials } from '../../engine/trials/trials.ts';
import { computeBattleOutcome } from './outcome.ts';
import { estimatePairwise } from './pairwise.ts';
import { listInterimTests, playRounds } from './rounds.ts';
import type { TrialSchedule } from './trial-schedule.ts';

/** A placeholder of typical length for the record of a trial that has not run yet. */
const PLACEHOLDER_RECORD = ' '.repeat(12_000);
const NO_COST: CostEstimate = { calls: 0, usd: 0 };

export type BattleEstimate = Pick<BattlePlan, 'trials' | 'mayStopEarly' | 'toRun' | 'toJudge' | 'estimateBasis'>;

/** What a battle would still cost if it ran to its last repeat. One whose stored trials end it needs no more. */
export async function estimateBattle(
  workspace: Workspace,
  battle: Battle,
  schedule: TrialSchedule,
  { trials, judge }: { readonly trials: Trials; readonly judge: Model },
): Promise<BattleEstimate> {
  const grader = createGrader(workspace.store, judge);
  const estimateCall = (records: number, answerTokens: number): number =>
    judge.estimate({ system: '', prompt: PLACEHOLDER_RECORD.repeat(records), schema: null, answerTokens });
  const estimateGrading = ({ spec, criteria }: TrialSchedule['entries'][number]): CostEstimate => {
    const trial = trials.stored(spec);
    const questions = trial?.failure ? 0 : listCriteriaQuestions(criteria).filter(({ check }) => check === null).length;
    if (questions === 0) return NO_COST;
    if (!trial) return { calls: 1, usd: estimateCall(1, 300 + 200 * questions) };
    const ungraded = listUngradedAssertions(spec, trial, criteria);
    const execution = withTrialIncidents(trial.execution, spec.contender, ungraded);
    return grader.estimate([execution], ungraded, { truth: spec.task.truth });
  };

  const specs = schedule.entries.map(({ spec }) => spec);
  const tests = listInterimTests(battle, schedule, trials);
  const { scored, ending } = await playRounds(battle, schedule, tests, async (entries) => {
    const free = entries.flatMap((entry) => {
      const trial = trials.stored(entry.spec);
      return trial && estimateGrading(entry).calls === 0 ? { ...entry, trial } : [];
    });
    return Promise.all(
      free.map(async ({ spec, trial, criteria }) => ({
        spec,
        trial,
        ...(await gradeTrial(grader, spec, trial, criteria)),
      })),
    );
  });
  const { pairwise } = battle.settings;
  if (ending) {
    const { winner, standings } = computeBattleOutcome(battle, scored, ending);
    const toJudge = pairwise && winner === null ? estimatePairwise(workspace, judge, standings, scored) : NO_COST;
    return { trials: scored.length, mayStopEarly: false, toRun: NO_COST, toJudge, estimateBasis: null };
  }
  const comparisons = pairwise ? (2 * specs.length) / battle.contenders.length : 0;
  const toCompare = { calls: comparisons, usd: comparisons * estimateCall(2, COMPARISON_ANSWER_TOKENS) };
  return {
    trials: specs.length,
    mayStopEarly: tests.length > 0,
    toRun: trials.estimate(specs),
    toJudge: schedule.entries.map(estimateGrading).reduce(addEstimates, toCompare),
    estimateBasis: trials.describeEstimate(specs),
  };
}
