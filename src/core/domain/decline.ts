import { type RaisedAlarm, runCusum } from '../stats/cusum.ts';
import { sumBy } from '../stats/sum.ts';
import type { QuotedChange } from './file-change.ts';
import { toBodyRevision } from './folder-version.ts';
import { MAIN_AGENT } from './invocation.ts';
import { groupIntoStreaks } from './streaks.ts';

/** What is known about the circumstances of a run. */
export interface RunConditions {
  readonly revision: string | null;
  readonly agent: string;
  readonly model: string | null;
  readonly clientVersion: string | null;
  readonly project: string | null;
}

/** A run in which one assertion was met or unmet. */
export interface AssertionObservation {
  readonly run: RunConditions & { readonly id: string; readonly session: string; readonly at: number };
  readonly held: boolean;
}

export interface ConditionChange {
  readonly what: keyof RunConditions;
  readonly from: string;
  readonly to: string;
}

export interface MetCount {
  readonly met: number;
  readonly graded: number;
}

/** Confirmed evidence that an assertion holds less often than its `expect`. */
export interface Decline {
  readonly assertion: string;
  readonly expect: number;
  /** The execution with which it began, and its time. */
  readonly execution: string;
  readonly beganAt: number;
  /** The id of that execution's agent, unless it is the main one. */
  readonly agent?: string;
  readonly confirmedAt: number;
  readonly before: MetCount;
  readonly since: MetCount;
  /** What changed when it began. Empty when nothing visible did. */
  readonly changes: readonly ConditionChange[];
  /** It never held as often as expected, so there is no change to undo. */
  readonly fromStart: boolean;
  /** The files that differ between the two revisions in `changes`. */
  readonly edits: readonly QuotedChange[];
  /** Files that were last modified when it began, and had not been seen before. */
  readonly modifiedFiles: readonly string[];
  /** Whatever caused it probably came after this time. */
  readonly causeAfter: number;
  readonly runsToClear: number;
  /** The latest executions since then that did not meet it, newest first. */
  readonly failing: readonly string[];
}

const CONDITIONS: readonly (keyof RunConditions)[] = ['revision', 'agent', 'model', 'clientVersion', 'project'];
/** How many runs show what was usual before a change, or how bad things are after it. */
const WINDOW_RUNS = 20;
const MAX_FAILING = 10;

function countMet(observations: readonly AssertionObservation[]): MetCount {
  return { met: observations.filter(({ held }) => held).length, graded: observations.length };
}

/** A change can come a few good runs before the first failure. Goes back as far as the later pass rate makes plausible. */
function earliestCause(observations: readonly AssertionObservation[], { began }: RaisedAlarm): number {
  const { met, graded } = countMet(observations.slice(began, began + WINDOW_RUNS));
  const rate = Math.min(0.6, (met + 0.5) / (graded + 1));
  return Math.max(0, began - Math.floor(Math.log(0.02) / Math.log(rate)));
}

/** Finds a value that first appears near the start of the decline, if most of the failures happened under new values. */
function findConditionChange(
  what: keyof RunConditions,
  observations: readonly AssertionObservation[],
  raised: RaisedAlarm,
  simplify: (value: string) => string = (value) => value,
): ConditionChange | null {
  const known = (some: readonly AssertionObservation[]): string[] => some.flatMap(({ run }) => run[what] ?? []);
  const failures = known(observations.slice(raised.began, raised.confirmed + 1).filter(({ held }) => !held));
  for (let start = earliestCause(observations, raised); start <= raised.confirmed; start++) {
    const earlier = known(observations.slice(Math.max(0, start - WINDOW_RUNS), start));
    const [from, to] = [earlier.at(-1), observations[start]?.run[what]];
    const isNew = (value: string): boolean =>
      simplify(value) !== simplify(from ?? '') &&
      earlier.filter((other) => simplify(other) === simplify(value)).length <= earlier.length / 5;
    if (!from || !to || !isNew(to) || !failures.map(simplify).includes(simplify(to))) continue;
    if (failures.filter(isNew).length >= (failures.length * 2) / 3) return { what, from, to };
  }
  return null;
}

/** Leaves out the failures of earlier revisions from before the assertion first held: an edit has mended those. */
export function dropMendedFailures(observations: readonly AssertionObservation[]): readonly AssertionObservation[] {
  const latest = observations.findLast(({ run }) => run.revision !== null)?.run.revision;
  const firstHeld = observations.findIndex(({ held }) => held);
  const early = observations.slice(0, Math.max(0, firstHeld));
  return observations.slice(early.findLastIndex(({ run }) => run.revision !== null && run.revision !== latest) + 1);
}

/** Weighs each streak as one run, and returns positions in `observations`. */
function findRaisedAlarm(
  observations: readonly AssertionObservation[],
  expect: number,
  group: typeof groupIntoStreaks,
): RaisedAlarm | null {
  if (observations.every(({ held }) => held)) return null;
  const streaks = group(observations.map(({ run }) => run));
  const isHeld = (index: number): boolean => observations[index]?.held === true;
  const raised = runCusum(
    streaks.map((indexes) => sumBy(indexes, (index) => Number(isHeld(index))) / indexes.length),
    expect,
  );
  if (raised === null) return null;
  const failed = streaks
    .slice(raised.began, raised.confirmed + 1)
    .flat()
    .filter((index) => !isHeld(index))
    .sort((a, b) => a - b);
  return { ...raised, began: failed[0] ?? 0, confirmed: failed.at(-1) ?? 0 };
}

/** `observations` are in time order. Null unless the assertion's alarm is on after the last of them. */
export function findDecline(
  assertion: string,
  expect: number,
  observations: readonly AssertionObservation[],
  group: typeof groupIntoStreaks = groupIntoStreaks,
): Decline | null {
  const raised = findRaisedAlarm(observations, expect, group);
  if (raised === null) return null;
  const since = observations.slice(raised.began);
  const first = (since[0] as AssertionObservation).run;
  const before = countMet(observations.slice(0, raised.began));
  const hasHeld = observations.some(({ held }) => held);
  // An edit to the body is looked for first: some skills rewrite one of their other files in every run.
  const findChange = (what: keyof RunConditions): ConditionChange | null =>
    (what === 'revision' ? findConditionChange(what, observations, raised, toBodyRevision) : null) ??
    findConditionChange(what, observations, raised);
  const found = hasHeld ? CONDITIONS.flatMap((what) => findChange(what) ?? []) : [];
  // Another agent always has another version number, which says nothing more.
  const isOtherAgent = found.some(({ what }) => what === 'agent');
  const changes = found.filter(({ what }) => !(isOtherAgent && what === 'clientVersion'));
  return {
    assertion,
    expect,
    execution: first.id,
    beganAt: first.at,
    ...(first.agent !== MAIN_AGENT && { agent: first.agent }),
    confirmedAt: (observations[raised.confirmed] as AssertionObservation).run.at,
    before,
    since: countMet(since),
    changes,
    fromStart: before.met === 0 && changes.length === 0,
    edits: [],
    modifiedFiles: [],
    causeAfter: (observations[Math.max(0, earliestCause(observations, raised) - 1)] as AssertionObservation).run.at,
    runsToClear: raised.runsToClear,
    failing: since
      .filter(({ held }) => !held)
      .slice(-MAX_FAILING)
      .map(({ run }) => run.id)
      .reverse(),
  };
}

/** A decline that a skill's last stored assessment confirmed. */
export interface KnownDecline {
  readonly skill: string;
  readonly assessedAt: number;
}
