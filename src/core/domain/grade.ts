/** `cannot-tell` means that the judge was not shown the evidence, and `error` that grading failed. Neither counts as met or unmet. */
export type GradeOutcome = 'met' | 'unmet' | 'not-applicable' | 'cannot-tell' | 'error';

/** The outcomes of a grading that did not fail. */
export const DECIDED_OUTCOMES = [
  'met',
  'unmet',
  'not-applicable',
  'cannot-tell',
] as const satisfies readonly GradeOutcome[];
export type DecidedOutcome = (typeof DECIDED_OUTCOMES)[number];

/** One assertion on one execution. */
export interface Grade {
  /** The assertion's id. */
  readonly assertion: string;
  readonly outcome: GradeOutcome;
  /** Text from the execution, or null where the grade rests on something being absent or counted. */
  readonly quote: string | null;
  readonly reason: string;
}

export function errorGrade(assertion: string, reason: string): Grade {
  return { assertion, outcome: 'error', quote: null, reason };
}
