import type { Battle, BattleOutcome } from '../../core/domain/battle.ts';
import { failedAnswer } from '../../core/domain/model-call.ts';
import type { StopReason } from '../../core/domain/trial.ts';
import { createGrader, type Grader } from '../../engine/grade/grader.ts';
import type { Model } from '../../engine/llm/model.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { gradeTrial } from '../../engine/trials/grade-trial.ts';
import { openTrials, type Trials } from '../../engine/trials/trials.ts';
import { computeBattleOutcome, type ScoredTrial } from './outcome.ts';
import { comparePairwise, type JudgedPair } from './pairwise.ts';
import { loadPastRuns } from './past-runs.ts';
import type { BattleDeps } from './plan.ts';
import { findCommonRefusal } from './refusals.ts';
import { listInterimTests, playRounds } from './rounds.ts';
import type { TrialSchedule } from './trial-schedule.ts';
import { listOmissionWarnings } from './warnings.ts';

export interface TrialResults {
  readonly scored: readonly ScoredTrial[];
  readonly outcome: BattleOutcome;
  /** Null when the trials came to their end. */
  readonly stop: StopReason | null;
  /** No trial had to be run. */
  readonly allCached: boolean;
  /** With a pairwise comparison. */
  readonly pairs?: readonly JudgedPair[];
}

/**
 * Wraps the judge so that its failure stops the trials, which could otherwise be paid for and never scored. Unreadable
 * replies will not improve later, so the battle continues despite them if checks can grade every hard criterion.
 */
export function stopTrialsOnJudgeFailure(trials: Trials, judge: Model, { entries }: TrialSchedule): Model {
  const needed = entries.some(({ criteria }) =>
    [...criteria.assertions, ...criteria.facts].some(({ check }) => !check),
  );
  return {
    ...judge,
    // The grader skips a judge that reports being stopped, and the trials would then never be stopped.
    stopped: () => null,
    async ask(request) {
      if (trials.stopped()?.kind === 'interrupted') return failedAnswer('unavailable', 'It was interrupted.');
      const answer = await judge.ask(request);
      if (!answer.ok && (answer.failure.kind !== 'unreadable' || (needed && judge.stopped()))) {
        const { kind, message } = answer.failure;
        trials.stop({ kind: kind === 'unreadable' ? 'unavailable' : kind, message: `The judge stopped. ${message}` });
      }
      return answer;
    },
  };
}

async function runAndScoreTrials(
  entries: TrialSchedule['entries'],
  trials: Trials,
  grader: Grader,
  onScored: (scored: ScoredTrial) => void,
): Promise<ScoredTrial[]> {
  const runs = entries.map(async ({ spec, criteria }) => {
    try {
      const trial = await trials.run(spec);
      if (!trial) return [];
      const scored = { spec, trial, ...(await gradeTrial(grader, spec, trial, criteria)) };
      onScored(scored);
      return [scored];
    } catch (error) {
      // For example a full disk.
      trials.stop({ kind: 'unavailable', message: 'A trial could not be stored.' });
      throw error;
    }
  });
  // Even after an error, running trials are awaited, so that they are cleaned up.
  await Promise.allSettled(runs);
  return (await Promise.all(runs)).flat();
}

/** Runs and scores the trials that a battle or a test still needs. It stores the trials, and nothing else. */
export async function runScheduledTrials(
  workspace: Workspace,
  battle: Battle,
  schedule: TrialSchedule,
  { judge, budget, runner, report }: BattleDeps,
  onProgress: (scored: readonly ScoredTrial[]) => void,
): Promise<TrialResults> {
  const pastRuns = await loadPastRuns(workspace, battle.contenders);
  const trials = openTrials(workspace, budget, { since: battle.reuseSince, runner, pastRuns });
  const specs = schedule.entries.map(({ spec }) => spec);
  const cached = specs.flatMap((spec) => [trials.stored(spec) ?? []].flat().map((trial) => ({ spec, trial })));
  // If the stored trials show the refusal already, the user has been told of it and has chosen to go on.
  const mayStopOnRefusal = findCommonRefusal(specs, cached) === null;
  const cachedSpecs = new Set(cached.map(({ spec }) => spec));
  const guardedJudge = stopTrialsOnJudgeFailure(trials, judge, schedule);
  const grader = createGrader(workspace.store, guardedJudge);
  const soFar: ScoredTrial[] = [];
  let allCached = true;
  let refusal: StopReason | null = null;

  const beforeFirstNewTrial = async (): Promise<void> => {
    allCached = false;
    if (schedule.tasks.some(({ setup }) => setup)) report?.("Trying the tasks' setup, which calls no model");
    await trials.tryTasks(specs);
    if (trials.stopped() === null) onProgress(soFar);
  };
  const onScored = (scored: ScoredTrial): void => {
    soFar.push(scored);
    const isHarmless = soFar.some(({ spec, score }) => spec.contender.text !== null && score === 100);
    if (mayStopOnRefusal && !isHarmless) refusal ??= findCommonRefusal(specs, soFar);
    if (refusal) trials.stop(refusal);
    if (!allCached) onProgress(soFar);
  };
  try {
    const tests = listInterimTests(battle, schedule, trials);
    const { scored, ending } = await playRounds(battle, schedule, tests, async (entries) => {
      if (allCached && entries.some(({ spec }) => !cachedSpecs.has(spec))) await beforeFirstNewTrial();
      return runAndScoreTrials(entries, trials, grader, onScored);
    });
    if (scored.every(({ score }) => score === null)) {
      const [why = 'No criterion applied to any of them.'] = scored.flatMap(({ errors }) => errors);
      trials.stop({ kind: 'unavailable', message: `No trial could be scored. ${why}` });
    }
    // The last trials may have been under way when the refusal was noticed.
    const stop = trials.stopped() === refusal && ending !== null ? null : trials.stopped();
    const outcome = computeBattleOutcome(battle, scored, stop === null ? ending : null);
    const caveats = [...listOmissionWarnings(battle, schedule), ...outcome.caveats];
    const results = { scored, stop, outcome: { ...outcome, caveats }, allCached };
    if (stop !== null || outcome.winner !== null || !battle.settings.pairwise) return results;

    report?.("Comparing the leaders' work side by side");
    const compared = await comparePairwise(workspace, guardedJudge, outcome.standings, scored);
    if ('stop' in compared) return { ...results, stop: compared.stop };
    return { ...results, outcome: { ...results.outcome, pairwise: compared.result }, pairs: compared.pairs };
  } finally {
    await trials.close();
  }
}
