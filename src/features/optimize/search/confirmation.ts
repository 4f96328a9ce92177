import { MAX_REPEATS } from '../../../core/domain/battle.ts';
import { type Confirmation, MIN_GAIN, type Split } from '../../../core/domain/optimization.ts';
import { isAhead, repeatVariance } from '../../battle/comparison.ts';
import { type Pair, sharesOf, transitionsBetween } from './gate.ts';
import { type ByTask, gainOf, type Scored, scorecardOf, scoresOf } from './scores.ts';

/** Of each text. */
const CONFIRMING_TRIALS = { least: 12, most: 60 };
/** The gain that the confirmation is sized to find stays within these points, since the search overrates it. */
const SOUGHT = { least: 10, most: 18 };
/** The normal deviates for a 4.5% risk and for finding the gain nine times in ten, added up. */
const DEVIATES = 2.98;
/** The exact test is far quicker on scores in steps of this many points. */
const STEP = 5;

function noiseIn([parent, variant]: Pair, doubt: number): number {
  return repeatVariance([...scoresOf(parent), ...scoresOf(variant)], doubt);
}

/** Of the gain between the two. */
export function standardError(pair: Pair, doubt: number): number {
  const [one, other] = pair.map((trials) => scoresOf(trials).flat().length) as [number, number];
  return Math.sqrt(noiseIn(pair, doubt) * (1 / one + 1 / other));
}

/** `tries` is the number of variants that the one was chosen from. */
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

/** From the search's trials alone: a test that grew until it liked its own result would not keep its level. */
export function confirmingRepeats(searched: Pair, tasks: number): number {
  return repeatsFor(noiseIn(searched, 1), gainOf(...searched), tasks);
}

/** After a search whose repeats all agree, which says little when they are few, and after the noisiest. */
export function confirmingRange({ training, heldOut }: Split, repeats: number): readonly [number, number] {
  const agreeing = Array.from({ length: 2 * (training.length + heldOut.length) }, () => Array(repeats).fill(0));
  return [repeatsFor(repeatVariance(agreeing, 1), 100, heldOut.length), repeatsFor(Infinity, 0, heldOut.length)];
}

/** The assertions that fell beyond chance over all the tasks, which the gate's few trials of each task can miss. */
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
