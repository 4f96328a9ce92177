import { isSignificantlyAhead, meanScore } from '../battle/statistics.ts';

/** How many runs before and after the change are compared. Later runs do not change the verdict. */
export const COMPARED_RUNS = 30;
export const MIN_RUNS_AFTER = 10;
const MIN_RUNS_BEFORE = 3;
/** Audits repeat this test every week, so its significance level is divided by this. */
const REPEATED_TESTS = 3;

export type RealUseScore = { readonly runs: number; readonly score: number | null };

export interface RealUseResult {
  readonly verdict: 'borne-out' | 'not-borne-out' | 'too-few-runs';
  readonly before: RealUseScore;
  readonly after: RealUseScore;
}

/** Takes run scores from 0 to 100, oldest first. Null if the earlier runs are too few, or already perfect. */
export function compareRealUse(earlier: readonly number[], later: readonly number[]): RealUseResult | null {
  const [before, after] = [earlier.slice(-COMPARED_RUNS), later.slice(0, COMPARED_RUNS)];
  if (before.length < MIN_RUNS_BEFORE || before.every((score) => score === 100)) return null;
  const side = (scores: readonly number[]): RealUseScore => ({ runs: scores.length, score: meanScore([scores]) });
  const sides = { before: side(before), after: side(after) };
  if (after.length < MIN_RUNS_AFTER) return { ...sides, verdict: 'too-few-runs' };
  if (isSignificantlyAhead([after], [before], REPEATED_TESTS)) return { ...sides, verdict: 'borne-out' };
  const noBetter = (sides.after.score ?? 0) <= (sides.before.score ?? 0);
  return { ...sides, verdict: noBetter || after.length === COMPARED_RUNS ? 'not-borne-out' : 'too-few-runs' };
}
