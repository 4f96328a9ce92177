import type { RunConditions } from './decline.ts';
import type { RunEnding } from './execution.ts';
import type { GradeOutcome } from './grade.ts';

/** An error is never stored, so that the grade is tried again. */
export type StoredOutcome = Exclude<GradeOutcome, 'error'>;

/** All the outcomes of one execution, as one letter per assertion. Compact enough to load for every run. */
export type OutcomeCodes = string;

const LETTERS: Readonly<Record<StoredOutcome, string>> = {
  met: 'm',
  unmet: 'u',
  'not-applicable': 'n',
  'cannot-tell': 'c',
};
/** By the code of the letter. An audit looks up a million. */
const OUTCOMES: StoredOutcome[] = [];
for (const [outcome, letter] of Object.entries(LETTERS)) OUTCOMES[letter.charCodeAt(0)] = outcome as StoredOutcome;
const UNGRADED = '.';

/** An invocation with what is known of its grades, and without its execution. */
export interface GradedRun extends RunConditions {
  readonly id: string;
  /** The name that it was recorded under. */
  readonly skill: string;
  readonly session: string;
  readonly at: number;
  readonly folder: string | null;
  /** Whether there is an execution to grade: not when it has been erased, or is known to be still running. */
  readonly gradable: boolean;
  readonly stamp: number;
  /** The stamp that it had when its checks were graded, if they were. */
  readonly checkedStamp: number | null;
  readonly ended: RunEnding | null;
  readonly marks: OutcomeCodes;
  /** The skill's own input tokens, cached or not, and output tokens. Zero until the run has been checked. */
  readonly inputTokens: number;
  readonly outputTokens: number;
}

export function outcomeAt(marks: OutcomeCodes, position: number): StoredOutcome | null {
  return position < marks.length ? (OUTCOMES[marks.charCodeAt(position)] ?? null) : null;
}

/** Null takes the outcome away. */
export function withOutcome(marks: OutcomeCodes, position: number, outcome: StoredOutcome | null): OutcomeCodes {
  const letter = outcome ? LETTERS[outcome] : UNGRADED;
  return marks.slice(0, position).padEnd(position, UNGRADED) + letter + marks.slice(position + 1);
}

/** An outage cut the run short, and left nothing to grade. */
export function isLostToOutage({ ended, marks }: GradedRun): boolean {
  return ended === 'error' && !marks.includes(LETTERS.met) && !marks.includes(LETTERS.unmet);
}
