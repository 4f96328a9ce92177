import { MAX_REPEATS } from '../../../core/domain/battle.ts';
import {
  type AssertionTransition,
  type ConfirmationResult,
  MIN_GAIN,
  type TaskSplit,
} from '../../../core/domain/optimization.ts';
import { isSignificantlyAhead, meanScore, repeatVariance } from '../../battle/statistics.ts';
import { buildScorecard, meanGain, type ScoredObservation, type ScoredTrials, scoresByTask } from './scores.ts';

/** One assertion's score, from 0 to 100, in each of these trials. */
function assertionScores(trials: readonly ScoredObservation[] | undefined, assertion: string): number[] {
  const results = (trials ?? []).flatMap((trial) => trial.results.find(({ id }) => id === assertion) ?? []);
  return results.map(({ share }) => 100 * share);
}

/** Covers the assertions of each task that were graded under both texts. */
export function listTransitions(parent: ScoredTrials, variant: ScoredTrials): AssertionTransition[] {
  return [...variant].flatMap(([task, trials]) => {
    const graded = new Map(trials.flatMap(({ results }) => results.map(({ id, critical }) => [id, critical])));
    return [...graded].flatMap(([assertion, critical]): AssertionTransition[] => {
      const before = meanScore([assertionScores(parent.get(task), assertion)]);
      const after = meanScore([assertionScores(trials, assertion)]);
      if (before === null || after === null) return [];
      const [ifPassed, ifFailed] =
        after > 50 ? (['kept-passing', 'improved'] as const) : (['regressed', 'kept-failing'] as const);
      return [{ task, assertion, critical, change: before > 50 ? ifPassed : ifFailed, before, after }];
    });
  });
}

export type ScoredPair = readonly [parent: ScoredTrials, variant: ScoredTrials];

export function findRegressions([parent, variant]: ScoredPair): AssertionTransition[] {
  return listTransitions(parent, variant).filter(({ change }) => change === 'regressed');
}

/**
 * The assertions that regressed in both runs. Among many flaky assertions one often flips twice by luck, so the drop
 * must also be significant over both runs together. A critical assertion only has to regress twice.
 */
export function findRepeatedRegressions(first: ScoredPair, second: ScoredPair): AssertionTransition[] {
  const earlier = findRegressions(first);
  return findRegressions(second).filter(({ task, assertion, critical }) => {
    if (!earlier.some((other) => other.task === task && other.assertion === assertion)) return false;
    const pooled = (side: 0 | 1): number[] =>
      [first, second].flatMap((run) => assertionScores(run[side].get(task), assertion));
    return critical || isSignificantlyAhead([pooled(0)], [pooled(1)], 2);
  });
}

/** The number of trials of each text. */
const CONFIRMATION_TRIALS = { least: 12, most: 60 };
/** The confirmation is sized to detect the search's gain, clamped to this range because the search overstates it. */
const DETECTABLE_GAIN = { least: 10, most: 18 };
/** The sum of the z-scores for a 4.5% false positive rate and 90% power. */
const Z_SUM = 2.98;
/** Scores are rounded to multiples of this, which makes the exact test much faster. */
const SCORE_STEP = 5;

function pooledVariance([parent, variant]: ScoredPair, priorTrials: number): number {
  return repeatVariance([...scoresByTask(parent), ...scoresByTask(variant)], priorTrials);
}

/** The standard error of the gain. `priorTrials` is passed on to `repeatVariance`. */
export function gainStandardError(pair: ScoredPair, priorTrials: number): number {
  const [one, other] = pair.map((trials) => scoresByTask(trials).flat().length) as [number, number];
  return Math.sqrt(pooledVariance(pair, priorTrials) * (1 / one + 1 / other));
}

/** `tries` is how many variants this one was selected from, to correct for multiple comparisons. */
export function isSignificantGain([parent, variant]: ScoredPair, tries: number): boolean {
  const stepped = (trials: ScoredTrials): number[][] =>
    scoresByTask(trials).map((scores) => scores.map((score) => SCORE_STEP * Math.round(score / SCORE_STEP)));
  return isSignificantlyAhead(stepped(variant), stepped(parent), tries);
}

function repeatsNeeded(variance: number, gain: number, tasks: number): number {
  const needed = 2 * variance * (Z_SUM / Math.max(DETECTABLE_GAIN.least, Math.min(DETECTABLE_GAIN.most, gain))) ** 2;
  const trials = Math.max(CONFIRMATION_TRIALS.least, Math.min(CONFIRMATION_TRIALS.most, needed));
  return Math.max(2, Math.min(MAX_REPEATS, Math.ceil(trials / tasks)));
}

/** Fixed in advance, since adding trials until the result looks good would inflate false positives. */
export function confirmationRepeats(searched: ScoredPair, tasks: number): number {
  return repeatsNeeded(pooledVariance(searched, 1), meanGain(...searched), tasks);
}

/** The fewest and most repeats that a confirmation needs: after a search with no variance, and after the noisiest. */
export function confirmationRepeatRange({ training, heldOut }: TaskSplit, repeats: number): readonly [number, number] {
  const agreeing = Array.from({ length: 2 * (training.length + heldOut.length) }, () => Array(repeats).fill(0));
  return [repeatsNeeded(repeatVariance(agreeing, 1), 100, heldOut.length), repeatsNeeded(Infinity, 0, heldOut.length)];
}

/** Assertions that got significantly worse over all tasks together, which the per-task regression check can miss. */
function findRegressedAssertions([original, best]: ScoredPair, ids: readonly string[]): string[] {
  const shares = (trials: ScoredTrials, id: string): number[][] =>
    [...trials.values()].map((each) => assertionScores(each, id));
  return ids.filter((id) => isSignificantlyAhead(shares(original, id), shares(best, id), ids.length));
}

export function decideConfirmation(pair: ScoredPair): ConfirmationResult {
  const [original, best] = pair;
  const gain = meanGain(original, best);
  const transitions = listTransitions(original, best);
  const regressed = findRegressedAssertions(pair, [...new Set(transitions.map(({ assertion }) => assertion))]);
  const objections = [
    meanGain(original, best, 'passRate') < 0 && 'less-correct',
    regressed.length > 0 && 'regressed',
    gain < MIN_GAIN && 'too-small',
    !isSignificantGain(pair, 1) && 'may-be-chance',
  ] as const;
  const margin = 2 * gainStandardError(pair, 1);
  return {
    verdict: objections.find(Boolean) || 'promoted',
    trials: Math.min(...pair.map((trials) => scoresByTask(trials).flat().length)),
    before: buildScorecard(original),
    after: buildScorecard(best),
    gain,
    interval: [Math.max(-100, gain - margin), Math.min(100, gain + margin)],
    regressed,
    transitions,
  };
}
