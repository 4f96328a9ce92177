import { type Raised, watchAssertion } from '../stats/cusum.ts';

/** What is known about the circumstances of a run. */
export interface Conditions {
  readonly revision: string | null;
  readonly model: string | null;
  readonly clientVersion: string | null;
  readonly project: string | null;
}

/** A run in which one assertion was met or unmet. */
export interface Observation {
  readonly run: Conditions & { readonly id: string; readonly at: number };
  readonly held: boolean;
}

export interface Change {
  readonly what: keyof Conditions;
  readonly from: string;
  readonly to: string;
}

export interface Share {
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
  readonly confirmedAt: number;
  readonly before: Share;
  readonly since: Share;
  /** What changed when it began. Empty when nothing visible did. */
  readonly changes: readonly Change[];
  readonly runsToClear: number;
  /** The latest executions since then that did not meet it, newest first. */
  readonly failing: readonly string[];
}

const CONDITIONS: readonly (keyof Conditions)[] = ['revision', 'model', 'clientVersion', 'project'];
/** How many runs show what was usual before a change, or how bad things are after it. */
const STRETCH = 20;
const MAX_FAILING = 10;

function shareOf(observations: readonly Observation[]): Share {
  return { met: observations.filter(({ held }) => held).length, graded: observations.length };
}

/** A change can come a few good runs before the first failure. Goes back as far as the later pass rate makes plausible. */
function earliestCause(observations: readonly Observation[], { began }: Raised): number {
  const { met, graded } = shareOf(observations.slice(began, began + STRETCH));
  const rate = Math.min(0.6, (met + 0.5) / (graded + 1));
  return Math.max(0, began - Math.floor(Math.log(0.02) / Math.log(rate)));
}

/** Finds a value that first appears near the start of the decline, if most of the failures happened under new values. */
function changeIn(what: keyof Conditions, observations: readonly Observation[], raised: Raised): Change | null {
  const known = (some: readonly Observation[]): string[] => some.flatMap(({ run }) => run[what] ?? []);
  const failures = known(observations.slice(raised.began, raised.confirmed + 1).filter(({ held }) => !held));
  for (let start = earliestCause(observations, raised); start <= raised.confirmed; start++) {
    const earlier = known(observations.slice(Math.max(0, start - STRETCH), start));
    const [from, to] = [earlier.at(-1), observations[start]?.run[what]];
    const isNew = (value: string): boolean =>
      value !== from && earlier.filter((other) => other === value).length <= earlier.length / 5;
    if (!from || !to || !isNew(to) || !failures.includes(to)) continue;
    if (failures.filter(isNew).length >= (failures.length * 2) / 3) return { what, from, to };
  }
  return null;
}

/** `observations` are in time order. Null unless the assertion's alarm is on after the last of them. */
export function findDecline(assertion: string, expect: number, observations: readonly Observation[]): Decline | null {
  const raised = watchAssertion(
    observations.map(({ held }) => held),
    expect,
  );
  if (raised === null) return null;
  const since = observations.slice(raised.began);
  const first = (since[0] as Observation).run;
  return {
    assertion,
    expect,
    execution: first.id,
    beganAt: first.at,
    confirmedAt: (observations[raised.confirmed] as Observation).run.at,
    before: shareOf(observations.slice(0, raised.began)),
    since: shareOf(since),
    changes: CONDITIONS.flatMap((what) => changeIn(what, observations, raised) ?? []),
    runsToClear: raised.runsToClear,
    failing: since
      .filter(({ held }) => !held)
      .slice(-MAX_FAILING)
      .map(({ run }) => run.id)
      .reverse(),
  };
}
