import { pluralize } from '../../core/base/strings.ts';
import {
  type Battle,
  type BattleOutcome,
  type ContenderStanding,
  confirmedTasks,
  type TierResult,
} from '../../core/domain/battle.ts';
import { findModelTier, MODEL_TIERS } from '../../core/domain/model-tiers.ts';
import type { Trial, TrialSpec } from '../../core/domain/trial.ts';
import { type HardResult, isDecided, type TrialScore } from '../../core/domain/trial-score.ts';
import type { TaskScores } from '../../core/stats/permutation-test.ts';
import { isSignificantlyAhead, meanScore, scoreInterval } from './statistics.ts';
import { type BattleEnding, declareWinner } from './winner.ts';

export interface ScoredTrial extends TrialScore {
  readonly spec: TrialSpec;
  readonly trial: Trial;
}

export function filterByContender(scored: readonly ScoredTrial[], name: string): ScoredTrial[] {
  return scored.filter(({ spec }) => spec.contender.name === name);
}

/** The share of decided results that were met, in whole per cent. Null if none was decided. */
export function percentMet(results: readonly HardResult[]): number | null {
  const decided = results.filter(isDecided);
  const met = decided.filter(({ outcome }) => outcome === 'met');
  return decided.length === 0 ? null : Math.round((100 * met.length) / decided.length);
}

/** Trials are compared only with those of the same task on the same model. */
export function groupScoresByTask(battle: Battle, own: readonly ScoredTrial[]): TaskScores {
  return battle.settings.models.flatMap((model) =>
    confirmedTasks(battle).map(({ id }) =>
      own.flatMap(({ spec, score }) => (spec.model === model && spec.task.id === id && score !== null ? [score] : [])),
    ),
  );
}

function computeTierResults(standings: readonly ContenderStanding[], scored: readonly ScoredTrial[]): TierResult[] {
  const getModelFamily = ({ spec, trial }: ScoredTrial): string => {
    const ran = trial.execution.model ?? spec.model;
    return (findModelTier(ran) ?? findModelTier(spec.model))?.family ?? ran;
  };
  const models = [...new Set([...MODEL_TIERS.map(({ family }) => family), ...scored.map(getModelFamily)])];
  return standings.flatMap(({ name }) =>
    models.map((model) => ({
      contender: name,
      model,
      target: findModelTier(model)?.target ?? null,
      passRate: percentMet(
        filterByContender(scored, name).flatMap((one) => (getModelFamily(one) === model ? one.hard : [])),
      ),
    })),
  );
}

/** Warns when a contender was scored on fewer assertions: doing little meets few `when`s, and may score well. */
function warnOfUnevenGrading(scored: readonly ScoredTrial[]): string[] {
  const hard = scored.flatMap((one) => one.hard);
  return [...new Set(scored.map(({ spec }) => spec.contender.name))].flatMap((name) => {
    const own = filterByContender(scored, name).flatMap((one) => one.hard);
    const neverApplied = [...new Set(own.map(({ assertion }) => assertion))].filter(
      (id) =>
        own.every(
          ({ assertion, outcome }) => assertion !== id || outcome === 'not-applicable' || outcome === 'cannot-tell',
        ) && hard.some((result) => result.assertion === id && isDecided(result)),
    );
    const ids = neverApplied.map((id) => `"${id}"`).join(', ');
    return ids
      ? `${name} was scored without ${ids}, which applied to others and never to it. Check that it did the task.`
      : [];
  });
}

function listCaveats(scored: readonly ScoredTrial[]): string[] {
  const errors = scored.flatMap((one) => one.errors);
  const unscored = scored.filter(({ score }) => score === null);
  const refused = scored.filter(({ trial }) => trial.denied.length > 0);
  const calls = [...new Set(refused.flatMap(({ trial }) => trial.denied))].slice(0, 3).map((call) => call.slice(0, 60));
  const failure = scored.every(({ trial }) => trial.failure !== null) ? scored[0]?.trial.failure : null;
  return [
    failure &&
      `Every trial failed (the first ${failure}), so suspect the set-up. Try again with --fresh or a longer --timeout.`,
    errors[0] && `Left out: ${pluralize(errors.length, 'grade')} that failed. The first: ${errors[0]}`,
    unscored[0] && `Left out: ${pluralize(unscored.length, 'trial')} in which no criterion applied or could be graded.`,
    ...warnOfUnevenGrading(scored),
    refused[0] &&
      `In ${pluralize(refused.length, 'trial')} a call was refused (${calls.join('; ')}). To allow a command, list it under the task's "commands".`,
  ].flatMap((caveat) => caveat ?? []);
}

export function computeBattleOutcome(
  battle: Battle,
  scored: readonly ScoredTrial[],
  ending: BattleEnding | null,
): BattleOutcome {
  const { contenders, settings } = battle;
  const ranked = contenders
    .map((contender) => {
      const own = filterByContender(scored, contender.name);
      const scores = groupScoresByTask(battle, own);
      return { contender, own, scores, mean: meanScore(scores) };
    })
    .sort((a, b) => (b.mean ?? -1) - (a.mean ?? -1));
  const beats = (one: TaskScores, other: TaskScores | undefined): boolean =>
    ending !== null && other !== undefined && isSignificantlyAhead(one, other, contenders.length, ending.falseWinRate);
  const baseline = ranked.find(({ contender }) => contender.text === null)?.scores;
  const standings = ranked.map(
    ({ contender, own, scores, mean }): ContenderStanding => ({
      name: contender.name,
      score: mean === null ? null : Math.round(mean),
      interval: scoreInterval(scores),
      trials: own.length,
      failed: own.filter(({ trial }) => trial.failure !== null).length,
      beatsBaseline: beats(scores, baseline),
    }),
  );
  const current = battle.origin.kind === 'decline' && ranked.find(({ contender }) => contender === contenders[0]);
  const ahead = current ? ranked.filter(({ scores }) => beats(scores, current.scores)) : [];
  return {
    standings,
    beatCurrent: ahead.map(({ contender }) => contender.name),
    ...declareWinner(
      ranked.map(({ contender, scores }) => ({ name: contender.name, scores })),
      settings.repeats,
      ending,
    ),
    tiers: computeTierResults(standings, scored),
    caveats: listCaveats(scored),
    ...(ending?.early && { stoppedEarly: ending.early }),
  };
}
