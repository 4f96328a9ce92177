import type { Problem } from '../../core/domain/problem.ts';
import {
  type CauseGroup,
  type DiagnosedRun,
  isOnlyJudged,
  lastOccurrence,
  listPositions,
  ranItsCourse,
} from './group-incidents.ts';
import type { LocatedCause } from './locate-cause.ts';

/**
 * A problem is gone when, at its earlier rate, so many runs without it would come about with at most this chance.
 * An edit is a reason to expect that, so it takes less evidence.
 */
const GONE_CHANCE = { edited: 0.125, unchanged: 0.02 };
const MIN_CLEAN_RUNS = { edited: 2, unchanged: 5 };
const MAX_CLEAN_RUNS = 20;

export type ProblemProgress = Pick<Problem, 'status' | 'of' | 'cleanRuns' | 'cleanRunsNeeded'>;

/** `runs` are all the skill's stored runs, oldest first. */
export function trackProblem(runs: readonly DiagnosedRun[], group: CauseGroup, cause: LocatedCause): ProblemProgress {
  const shown = new Set(listPositions(group));
  const after = lastOccurrence(group).position + 1;
  // What only a judge can see is not ruled out by a run that no judge has read.
  const needsJudge = isOnlyJudged(group);
  const couldShow = (run: DiagnosedRun): boolean => !needsJudge || run.secondLook === true;
  const exposed = runs.map((run, position) => shown.has(position) || (couldShow(run) && cause.hadCause(run)));
  const count = (flags: readonly boolean[]): number => flags.filter(Boolean).length;
  // One more run without it keeps the rate below 1, which a few runs cannot show.
  const rate = shown.size / (count(exposed.slice(0, after)) + 1);
  const text = cause.edited ? 'edited' : 'unchanged';
  const needed = Math.ceil(Math.log(GONE_CHANCE[text]) / Math.log(1 - rate) - 1e-9);
  const cleanRunsNeeded = Math.min(MAX_CLEAN_RUNS, Math.max(MIN_CLEAN_RUNS[text], needed));
  const cleanRuns = runs.filter(
    (run, position) => position >= after && couldShow(run) && ranItsCourse(run) && exposed[position] !== cause.edited,
  ).length;
  const status = cleanRuns >= cleanRunsNeeded ? 'gone' : cause.edited ? 'edited' : 'open';
  return { status, of: count(exposed), cleanRuns, cleanRunsNeeded };
}
