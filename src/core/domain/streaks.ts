import { DAY } from '../base/time.ts';

/** A longer series counts as several streaks, so that a skill that fails all through one long session is noticed. */
const MAX_STREAK_RUNS = 4;

/**
 * Groups the runs of one session, which are often attempts at one task and so are not independent. `runs` are in time
 * order. Returns the indexes of each streak's runs, ordered by its first run.
 */
export function groupIntoStreaks(runs: readonly { readonly session: string; readonly at: number }[]): number[][] {
  const streaks: number[][] = [];
  const latest = new Map<string, { readonly since: number; readonly indexes: number[] }>();
  runs.forEach(({ session, at }, index) => {
    const open = latest.get(session);
    if (open && open.indexes.length < MAX_STREAK_RUNS && at - open.since < DAY) open.indexes.push(index);
    else {
      const indexes = [index];
      streaks.push(indexes);
      latest.set(session, { since: at, indexes });
    }
  });
  return streaks;
}
