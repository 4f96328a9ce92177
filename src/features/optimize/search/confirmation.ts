import { MAX_REPEATS } from '../../../core/domain/battle.ts';
import { type Confirmation, MIN_GAIN, type Split } from '../../../core/domain/optimization.ts';
import { isAhead, repeatVariance } from '../../battle/comparison.ts';
import { type Pair, sharesOf, transitionsBetween } from './gate.ts';
import { type ByTask, gainOf, type Scored, scorecardOf, scoresOf } from './scores.ts';

/** The number of trials of each text. */
const CONFIRMING_TRIALS = { least: 12, most: 60 };
/** The confirmation is sized to detect the search's gain, clamped to this range because the search overstates it. */
const SOUGHT = { least: 10, most: 18 };
/** The sum of the z-scores for a 4.5% false positive rate and 90% power. */
const DEVIATES = 2.98;
/** Scores are rounded to multiples of this, which makes the exact test much faster. */
const STEP = 5;

function noiseIn([parent, variant]: Pair, doubt: number): number {
  return repeatVariance([...scoresOf(parent), ...scoresOf(variant)], doubt);
}

/** The standard error of the gain. `doubt` is passed on to `repeatVariance`. */
export function standardError(pair: Pair, doubt: number): number {
  const [one, other] = pair.map((trials) => scoresOf(trials).flat().length) as [number, number];
  return Math.sqrt(noiseIn(pair, doubt) * (1 / one + 1 / other));
}

/** `tries` is how many variants this one was selected from, to correct for multiple comparisons. */
export function gainsBeyondChance([parent, variant]: Pair, tries: number): boolean {
  const stepped = (trials: ByTask<Scored>): number[][] =>
    scoresOf(trials).map((scores) => scores.map((score) => STEP * Math.round(score / STEP)));
  return isAhead(stepped(variant), stepped(parent), tries);
}

function repeatsFor(noise: number, gain: number, tasks: number): number {
  const needed = 2 * noise * (DEVIATES / Math.max(SOUGHT.least, Math.min(SOUGHT.most, gain))) ** 2;
  const trials = Math.max(CONFIRMING_TRIALS.least, Math.min(CONFIRMING_TRIALS.most, needed));
  return Math.max(2, Math.min(MAX_REPEATS, Math.ceil(trials / tasks)));
}

/**
 * Fixed in advance from the search's trials. Adding trials until the result looks good would inflate false positives.
 */
export function confirmingRepeats(searched: Pair, tasks: number): number {
  return repeatsFor(noiseIn(searched, 1), gainOf(...searched), tasks);
}

/**
 * The fewest and most repeats that a confirmation can need: after a search with no variance, and after the noisiest.
 */
export function confirmingRange({ training, heldOut }: Split, repeats: number): readonly [number, number] {
  const agreeing = Array.from({ length: 2 * (training.length + heldOut.length) }, () => Array(repeats).fill(0));
  return [repeatsFor(repeatVariance(agreeing, 1), 100, heldOut.length), repeatsFor(Infinity, 0, heldOut.length)];
}

/** Assertions that got significantly worse over all tasks together, which the per-task regression check can miss. */
function fallenAssertions([original, best]: Pair, ids: readonly string[]): string[] {
  const shares = (trials: ByTask<Scored>, id: string): number[][] =>
    [...trials.values()].map((each) => sharesOf(each, id));
  return ids.filter((id) => isAhead(shares(original, id), shares(best, id), ids.length));
}

export function confirm(pair: Pair): Confirmation {
  const [original, best] = pair;
  const gain = gainOf(original, best);
  const transitions = transitionsBetween(original, best);
  const regressed = fallenAssertions(pair, [...new Set(transitions.map(({ assertion }) => assertion))]);
  const objections = [
    gainOf(original, best, 'passRate') < 0 && 'less-correct',
    regressed.length > 0 && 'regressed',
    gain < MIN_GAIN && 'too-small',
    !gainsBeyondChance(pair, 1) && 'may-be-chance',
  ] as const;
  const reach = 2 * standardError(pair, 1);
  return {
    verdict: objections.find(Boolean) || 'promoted',
    trials: Math.min(...pair.map((trials) => scoresOf(trials).flat().length)),
    before: scorecardOf(original),
    after: scorecardOf(best),
    gain,
    interval: [Math.max(-100, gain - reach), Math.min(100, gain + reach)],
    regressed,
    transitions,
  };
}
