import type { EarlyStop } from '../../core/domain/battle.ts';
import { permutationPValue, type TaskScores } from '../../core/stats/permutation-test.ts';
import { sumBy } from '../../core/stats/sum.ts';
import {
  type BattleSize,
  couldNameWinner,
  FALSE_WIN_RATE,
  isSignificantlyAhead,
  upperTailZScore,
  Z_POWER,
} from './statistics.ts';
import { findWinner } from './winner.ts';

/**
 * The error rate that all interim tests share. Most false winners that they name would have won the final test too,
 * so together with it they stay below 5%.
 */
const INTERIM_FALSE_WIN_RATE = 0.01;
/** Before this share of its rounds, even a tie leaves a battle a fair chance of finding a winner. */
const HOPELESS_FROM = 2 / 3;

/** A point at which a battle may stop. One round runs every contender once on every task. */
export interface InterimTest {
  readonly rounds: number;
  readonly falseWinRate: number;
}

/** Fixed before any trial runs. Later tests get more of the error rate, since they add less to the final test's. */
export function planInterimTests(size: BattleSize): InterimTest[] {
  const rounds = Array.from({ length: size.contenders > 1 ? size.repeats - 1 : 0 }, (_, index) => index + 1);
  const weigh = (repeats: number): number =>
    couldNameWinner({ ...size, repeats }, INTERIM_FALSE_WIN_RATE) ? repeats ** 3 : 0;
  const total = sumBy(rounds, weigh) || 1;
  return rounds
    .map((each) => ({ rounds: each, falseWinRate: (INTERIM_FALSE_WIN_RATE * weigh(each)) / total }))
    .filter((test) => test.falseWinRate > 0 || test.rounds / size.repeats >= HOPELESS_FROM);
}

/**
 * Whether `one` has less than one chance in six (a standard deviation) of beating `other` in the final test, even if
 * it really is better by the gap that the battle can detect. This is known as conditional power.
 */
function isUnlikelyToBeat(one: TaskScores, other: TaskScores, contenders: number, shareDone: number): boolean {
  const p = permutationPValue(one, other);
  const lead = p < 0.5 ? upperTailZScore(p) : 0;
  const needed = upperTailZScore(FALSE_WIN_RATE / contenders);
  const left = 1 - shareDone;
  return lead * Math.sqrt(shareDone) + (needed + Z_POWER) * left + Math.sqrt(left) < needed;
}

/**
 * Null when the battle should go on. `references` are those of `all` that every contender is also compared with, such
 * as the baseline. A battle that nobody can win goes on while one of those comparisons is open.
 */
export function runInterimTest(
  { rounds, falseWinRate }: InterimTest,
  repeats: number,
  all: readonly TaskScores[],
  references: readonly TaskScores[] = [],
): EarlyStop['why'] | null {
  if (findWinner(all, falseWinRate) !== null) return 'decided';
  const shareDone = rounds / repeats;
  if (shareDone < HOPELESS_FROM) return null;
  const cannotBeat = (one: TaskScores, other: TaskScores): boolean =>
    isUnlikelyToBeat(one, other, all.length, shareDone);
  const cannotWin = (one: TaskScores): boolean => all.some((other) => other !== one && cannotBeat(one, other));
  const isSettled = (one: TaskScores, other: TaskScores): boolean =>
    one === other || cannotBeat(one, other) || isSignificantlyAhead(one, other, all.length, falseWinRate);
  const isHopeless = all.every((one) => cannotWin(one) && references.every((other) => isSettled(one, other)));
  return isHopeless ? 'hopeless' : null;
}
