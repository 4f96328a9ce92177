import { isAhead, meanScore } from '../../battle/comparison.ts';

/** The runs on each side of the change that count. Once they are in, the answer no longer moves. */
export const COMPARED_RUNS = 30;
export const FEWEST_RUNS = 10;
const FEWEST_EARLIER = 3;
/** Audits look again every week, so each look takes only a part of the risk. */
const LOOKS = 3;

export interface RealUse {
  readonly verdict: 'borne-out' | 'not-borne-out' | 'too-few-runs';
  readonly before: { readonly runs: number; readonly score: number | null };
  readonly after: RealUse['before'];
}

/** Scores from 0 to 100 of the runs before and after a change, oldest first. Null when the past leaves no gain to be seen. */
export function realUse(earlier: readonly number[], later: readonly number[]): RealUse | null {
  const [before, after] = [earlier.slice(-COMPARED_RUNS), later.slice(0, COMPARED_RUNS)];
  if (before.length < FEWEST_EARLIER || before.every((score) => score === 100)) return null;
  const side = (scores: readonly number[]): RealUse['before'] => ({ runs: scores.length, score: meanScore([scores]) });
  const sides = { before: side(before), after: side(after) };
  if (after.length < FEWEST_RUNS) return { ...sides, verdict: 'too-few-runs' };
  if (isAhead([after], [before], LOOKS)) return { ...sides, verdict: 'borne-out' };
  const noBetter = (sides.after.score ?? 0) <= (sides.before.score ?? 0);
  return { ...sides, verdict: noBetter || after.length === COMPARED_RUNS ? 'not-borne-out' : 'too-few-runs' };
}
