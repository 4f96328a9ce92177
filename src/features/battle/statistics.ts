import { MAX_REPEATS } from '../../core/domain/battle.ts';
import { countPermutations, permutationPValue, type TaskScores } from '../../core/stats/permutation-test.ts';
import { wilsonInterval } from '../../core/stats/rate.ts';
import { sum, sumBy } from '../../core/stats/sum.ts';

/** A battle between equals may name a winner 5% of the time. The margin is for the way that ties are ranked. */
export const FALSE_WIN_RATE = 0.045;
/** A gap counts as detectable when it is found four times in five. */
const MISS_RATE = 0.2;
export const Z_POWER = upperTailZScore(MISS_RATE);
/** The widest variance, in points squared: each trial meets all its criteria or none, half the time each. */
const WORST_VARIANCE = 50 ** 2;

export interface BattleSize {
  readonly contenders: number;
  /** The number of tasks times the number of models. */
  readonly tasks: number;
  readonly repeats: number;
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

/** Each task has equal weight, however many of its trials were scored. Null with no scores. */
export function meanScore(scores: TaskScores): number | null {
  const means = scores.filter((repeats) => repeats.length > 0).map(mean);
  return means.length === 0 ? null : mean(means);
}

/**
 * The variance between repeats of a task. A few repeats may agree by luck, so `priorTrials` imaginary trials with the
 * widest spread are added.
 */
export function repeatVariance(scores: TaskScores, priorTrials: number): number {
  const squares = scores.flatMap((repeats) => repeats.map((score) => (score - mean(repeats)) ** 2));
  const degreesOfFreedom = sumBy(scores, (repeats) => Math.max(0, repeats.length - 1));
  return (sum(squares) + priorTrials * WORST_VARIANCE) / (degreesOfFreedom + priorTrials);
}

/** The 95% Wilson interval. The effective sample size is larger than the number of trials when repeats agree. */
export function scoreInterval(scores: TaskScores): [number, number] {
  const score = meanScore(scores);
  if (score === null) return [0, 100];
  const [share, trials] = [score / 100, scores.flat().length];
  const shrunk = (share * trials + 1) / (trials + 2);
  const effectiveTrials = trials * Math.max(1, (100 ** 2 * shrunk * (1 - shrunk)) / repeatVariance(scores, 2));
  const [low, high] = wilsonInterval(share, effectiveTrials);
  return [Math.round(100 * low), Math.round(100 * high)];
}

/** Any contender could lead by luck, so the error rate is divided among them (Bonferroni). */
export function isSignificantlyAhead(
  one: TaskScores,
  other: TaskScores,
  contenders: number,
  falseWinRate: number = FALSE_WIN_RATE,
): boolean {
  return permutationPValue(one, other) <= falseWinRate / contenders;
}

/** The z-score with this upper tail probability (Abramowitz and Stegun, 26.2.22). */
export function upperTailZScore(tail: number): number {
  const t = Math.sqrt(-2 * Math.log(tail));
  return t - (2.30753 + 0.27061 * t) / (1 + 0.99229 * t + 0.04481 * t * t);
}

/** With too few permutations, even winning every trial could be chance. */
export function couldNameWinner(
  { contenders, tasks, repeats }: BattleSize,
  falseWinRate: number = FALSE_WIN_RATE,
): boolean {
  return countPermutations(repeats, repeats) ** -tasks <= falseWinRate / contenders;
}

function gapForVariance(size: BattleSize, variance: number, zPower: number): number | null {
  if (!couldNameWinner(size)) return null;
  const { contenders, tasks, repeats } = size;
  // A small sample has about one trial's worth less power than the normal approximation says.
  const gap =
    (upperTailZScore(FALSE_WIN_RATE / contenders) + zPower) * Math.sqrt((2 * variance) / (tasks * repeats - 1));
  return Math.min(100, Math.ceil(gap));
}

/**
 * The smallest lead in points over every rival that a battle would likely find, even when criteria fail together.
 * Null when it is too small ever to name a winner.
 */
export function estimateDetectableGap(size: BattleSize): number | null {
  return gapForVariance(size, WORST_VARIANCE, upperTailZScore(MISS_RATE / (size.contenders - 1)));
}

/** The repeats at which the gap seen between two contenders would likely be found, if it is real. */
export function estimateRepeatsNeeded(leader: TaskScores, next: TaskScores, size: BattleSize): number | null {
  const seen = (meanScore(leader) ?? 0) - (meanScore(next) ?? 0);
  const variance = repeatVariance([...leader, ...next], 1);
  for (let repeats = size.repeats + 1; repeats <= MAX_REPEATS; repeats++) {
    const gap = gapForVariance({ ...size, repeats }, variance, Z_POWER);
    if (gap !== null && gap <= seen) return repeats;
  }
  return null;
}
