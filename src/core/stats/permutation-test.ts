/** One contender's scores from 0 to 100: a list of repeats for each task, in an order that all contenders share. */
export type TaskScores = readonly (readonly number[])[];

/** The chance of each whole-number sum, by index. */
type Distribution = Float64Array;

/** Scores are rounded to fewer steps in a huge battle, to keep the test quick. */
const SUM_STEPS = 10_000;

/** The distribution of the sum of `count` values, drawn at random without replacement. */
function sampleSumDistribution(values: readonly number[], count: number): Distribution {
  const most = values.reduce((sum, value) => sum + value, 0);
  const ways = Array.from({ length: count + 1 }, (_, drawn) => new Float64Array(most + 1).fill(drawn ? 0 : 1, 0, 1));
  for (const value of values) {
    for (let drawn = count; drawn > 0; drawn--) {
      const [to, from] = [ways[drawn], ways[drawn - 1]] as [Distribution, Distribution];
      for (let sum = value; sum <= most; sum++) to[sum] = (to[sum] ?? 0) + (from[sum - value] ?? 0);
    }
  }
  const full = ways[count] as Distribution;
  const total = full.reduce((sum, number) => sum + number, 0);
  return full.slice(0, full.findLastIndex(Boolean) + 1).map((number) => number / total);
}

function convolve(one: Distribution, other: Distribution): Distribution {
  const sums = new Float64Array(one.length + other.length - 1);
  for (const [shift, chance] of other.entries()) {
    if (chance === 0) continue;
    for (let sum = 0; sum < one.length; sum++) sums[sum + shift] = (sums[sum + shift] ?? 0) + chance * (one[sum] ?? 0);
  }
  return sums;
}

function greatestCommonDivisor(one: number, other: number): number {
  return other === 0 ? one : greatestCommonDivisor(other, one % other);
}

/** The number of ways to split one task's trials between two contenders: a binomial coefficient. */
export function countPermutations(own: number, others: number): number {
  return own === 0 ? 1 : (countPermutations(own - 1, others) * (others + own)) / own;
}

/**
 * The one-sided p-value that `one` scores higher, from an exact permutation test that shuffles trials within each
 * task. Every permutation is counted, so there is no seed and no sampling error. Scores from a few criteria often tie,
 * and counting every tie against `one` would waste evidence, so ties count half (a mid-p value).
 */
export function permutationPValue(one: TaskScores, other: TaskScores): number {
  const steps = Math.max(10, Math.min(100, Math.floor(SUM_STEPS / one.flat().length)));
  const rounded = (score: number): number => Math.round((score * steps) / 100);
  const unit = [...one, ...other].flat().map(rounded).reduce(greatestCommonDivisor, 0) || 1;
  const inUnits = (scores: readonly number[] = []): number[] => scores.map((score) => rounded(score) / unit);
  let [observed, permutations] = [0, 1];
  let sums: Distribution = Float64Array.of(1);
  for (const [task, scores] of one.entries()) {
    const [own, others] = [inUnits(scores), inUnits(other[task])];
    observed += own.reduce((sum, step) => sum + step, 0);
    permutations *= countPermutations(own.length, others.length);
    sums = convolve(sums, sampleSumDistribution([...own, ...others], own.length));
  }
  return sums
    .subarray(observed + 1)
    .reduce((sum, chance) => sum + chance, ((sums[observed] ?? 0) + 1 / permutations) / 2);
}
