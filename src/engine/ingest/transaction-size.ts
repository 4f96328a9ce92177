import { sumBy } from '../../core/stats/sum.ts';
import type { SuccessfulRead } from './store-read-results.ts';

const MIN_TRANSACTION_BYTES = 8 * 1024 * 1024;
/** These bound how long other processes wait for the write lock, and how much reading a kill can waste. */
const [MAX_TRANSACTION_BYTES, MAX_TRANSACTION_FILES] = [96 * 1024 * 1024, 800];

/**
 * Whether to store what has been read, or to wait for more: every transaction rewrites much of each index. The first are
 * small, to show progress soon. So are the last, because the reading threads are idle while those are stored.
 */
export function isTimeToStore(unstored: readonly SuccessfulRead[], storedBytes: number, leftBytes: number): boolean {
  // The next part of a large file starts from what is stored of this one.
  if (unstored.length >= MAX_TRANSACTION_FILES || unstored.some(({ more }) => more)) return true;
  const enough = Math.min(MAX_TRANSACTION_BYTES, 4 * storedBytes, Math.max(MIN_TRANSACTION_BYTES, leftBytes / 2));
  return sumBy(unstored, ({ bytes }) => bytes) >= enough;
}
