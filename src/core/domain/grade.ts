/** `error` means that grading failed. It never counts as met or as unmet. */
export type Outcome = 'met' | 'unmet' | 'not-applicable' | 'error';

/** The outcomes of a grading that did not fail. */
export const DECIDED = ['met', 'unmet', 'not-applicable'] as const satisfies readonly Outcome[];
export type Decided = (typeof DECIDED)[number];

/** One assertion on one execution. */
export interface Grade {
  /** The assertion's id. */
  readonly assertion: string;
  readonly outcome: Outcome;
  /** Text from the execution, or null where the grade rests on something being absent or counted. */
  readonly quote: string | null;
  readonly reason: string;
}

export function errorGrade(assertion: string, reason: string): Grade {
  return { assertion, outcome: 'error', quote: null, reason };
}
