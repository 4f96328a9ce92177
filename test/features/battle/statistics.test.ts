import fc from 'fast-check';
import { expect, test } from 'vitest';
import { permutationPValue } from '../../../src/core/stats/permutation-test.ts';
import {
  estimateDetectableGap,
  estimateRepeatsNeeded,
  meanScore,
  scoreInterval,
} from '../../../src/features/battle/statistics.ts';
import { findWinner } from '../../../src/features/battle/winner.ts';

const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);
const draws = (values: number[], count: number): number[] =>
  count === 0 ? [0] : values.flatMap((value, at) => draws(values.slice(at + 1), count - 1).map((rest) => rest + value));
const steady = (score: number, tasks: number, repeats: number) => Array(tasks).fill(Array(repeats).fill(score));

test('the chance of a lead is its mid-rank among all permutations of the trials', () => {
  const scores = fc.array(fc.integer({ min: 0, max: 100 }), { maxLength: 3 });
  fc.assert(
    fc.property(fc.array(fc.tuple(scores, scores), { minLength: 1, maxLength: 3 }), (tasks) => {
      const totals = tasks.reduce(
        (sums, [a, b]) => sums.flatMap((soFar) => draws([...a, ...b], a.length).map((drawn) => soFar + drawn)),
        [0],
      );
      const [one, other] = [tasks.map(([a]) => a), tasks.map(([, b]) => b)];
      const above = totals.filter((total) => total > sum(one.flat())).length;
      const level = totals.filter((total) => total === sum(one.flat())).length;
      expect(permutationPValue(one, other)).toBeCloseTo((above + (level + 1) / 2) / totals.length, 9);
    }),
  );
});

test('a winner must be ahead of the runner-up, not only of the last', () => {
  expect(findWinner([steady(0, 3, 3), steady(100, 3, 3), steady(50, 3, 3)])).toBe(1);
  expect(findWinner([steady(100, 3, 3), steady(100, 3, 3), steady(0, 3, 3)])).toBeNull();
});

test('more contenders need more evidence', () => {
  const [best, rest] = [steady(100, 6, 1), steady(0, 6, 1)];
  expect(findWinner([best, rest])).toBe(0);
  expect(findWinner([best, rest, rest, rest])).toBeNull();
});

test('the plan says so when even winning every trial would prove nothing', () => {
  expect(findWinner([steady(100, 1, 3), steady(0, 1, 3)])).toBeNull();
  expect(estimateDetectableGap({ contenders: 2, tasks: 1, repeats: 3 })).toBeNull();
  expect(estimateDetectableGap({ contenders: 2, tasks: 5, repeats: 3 })).toBe(54);
});

test('a few perfect trials do not claim certainty, and more narrow the interval', () => {
  const [few, many] = [scoreInterval(steady(100, 3, 3)), scoreInterval(steady(100, 10, 5))];
  expect(few[0]).toBeLessThan(80);
  expect(many[0]).toBeGreaterThan(90);
  expect([few[1], scoreInterval(steady(0, 3, 3))[0]]).toEqual([100, 0]);
});

test('each task counts alike when a trial is missing', () => {
  expect(meanScore([[100, 100, 100], [0], []])).toBe(50);
});

test('no number of repeats is suggested for a gap of zero', () => {
  const size = { contenders: 2, tasks: 2, repeats: 2 };
  expect(estimateRepeatsNeeded(steady(100, 2, 2), steady(100, 2, 2), size)).toBeNull();
  expect(estimateRepeatsNeeded(steady(100, 2, 2), Array(2).fill([100, 0]), size)).toBeGreaterThan(2);
});
