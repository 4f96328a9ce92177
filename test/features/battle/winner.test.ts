import { expect, test } from 'vitest';
import { FALSE_WIN_RATE } from '../../../src/features/battle/statistics.ts';
import { declareWinner } from '../../../src/features/battle/winner.ts';

const ENDED = { falseWinRate: FALSE_WIN_RATE };
const pair = (tasks: number) => [
  { name: 'strong', scores: Array(tasks).fill([100, 100, 100]) },
  { name: 'weak', scores: Array(tasks).fill([0, 0, 0]) },
];

test('a lead beyond chance wins', () => {
  expect(declareWinner(pair(3), 3, ENDED)).toEqual({ winner: 'strong', repeatsToTell: null });
});

test('a lead that could be chance gives no clear winner, and the repeats that would tell', () => {
  const { winner, repeatsToTell } = declareWinner(pair(1), 3, ENDED);
  expect(winner).toBeNull();
  expect(repeatsToTell).toBeGreaterThan(3);
});

test('a battle that has not ended has no winner', () => {
  expect(declareWinner(pair(3), 3, null)).toEqual({ winner: null, repeatsToTell: null });
});
