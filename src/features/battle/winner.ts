import type { BattleOutcome, EarlyStop } from '../../core/domain/battle.ts';
import type { TaskScores } from '../../core/stats/permutation-test.ts';
import { estimateRepeatsNeeded, FALSE_WIN_RATE, isSignificantlyAhead, meanScore } from './statistics.ts';

/** How a finished battle ended. */
export interface BattleEnding {
  /** The error rate of the test that ended it. */
  readonly falseWinRate: number;
  readonly early?: EarlyStop;
}

/** The index of the contender with the best score, if it is ahead of every other beyond chance. */
export function findWinner(all: readonly TaskScores[], falseWinRate: number = FALSE_WIN_RATE): number | null {
  const means = all.map((scores) => meanScore(scores) ?? -1);
  const best = means.indexOf(Math.max(...means));
  const leader = all[best];
  if (!leader || all.length < 2) return null;
  return all.every((other, index) => index === best || isSignificantlyAhead(leader, other, all.length, falseWinRate))
    ? best
    : null;
}

/**
 * Names the winner, or declares "no clear winner" (null) unless one is ahead of every other beyond chance. Only a
 * battle that has ended has a winner, since testing after every trial would find one by chance. `ranked` is best first.
 */
export function declareWinner(
  ranked: readonly { readonly name: string; readonly scores: TaskScores }[],
  repeats: number,
  ending: BattleEnding | null,
): Pick<BattleOutcome, 'winner' | 'repeatsToTell'> {
  if (ending === null) return { winner: null, repeatsToTell: null };
  const all = ranked.map(({ scores }) => scores);
  const best = findWinner(all, ending.falseWinRate);
  if (best !== null) return { winner: ranked[best]?.name ?? null, repeatsToTell: null };
  const [first = [], second = []] = all;
  const size = { contenders: ranked.length, tasks: first.length, repeats };
  return { winner: null, repeatsToTell: estimateRepeatsNeeded(first, second, size) };
}
