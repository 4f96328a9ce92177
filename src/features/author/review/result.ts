export const REVIEW_DIMENSIONS = ['discovery', 'clarity', 'structure', 'robustness', 'completeness'] as const;
export type ReviewDimension = (typeof REVIEW_DIMENSIONS)[number];

/** A yes/no question about a skill's text. Yes is good. */
export interface ReviewQuestion {
  readonly id: string;
  readonly dimension: ReviewDimension;
  /** A no to a critical question fails the review. */
  readonly critical: boolean;
  readonly question: string;
}

export interface ReviewAnswer extends ReviewQuestion {
  readonly by: 'script' | 'judge';
  /** `unanswered` counts as neither yes nor no. */
  readonly answer: 'yes' | 'no' | 'not-applicable' | 'unanswered';
  /** The judge's critique, what a script found, or why there is no answer. */
  readonly reason: string;
  /** The judge's evidence, verified to occur in the skill. */
  readonly quote: string | null;
  /** Where the quote or the finding is. Null for the skill's own file. */
  readonly file: string | null;
  readonly line: number | null;
}

export type ReviewGate = 'pass' | 'fail' | 'incomplete';

export interface Review {
  readonly answers: readonly ReviewAnswer[];
  readonly gate: ReviewGate;
}

/** Only critical questions count, and a single no fails the gate. */
export function decideReviewGate(answers: readonly ReviewAnswer[]): ReviewGate {
  const given = answers.filter(({ critical }) => critical).map(({ answer }) => answer);
  if (given.includes('no')) return 'fail';
  return given.includes('unanswered') ? 'incomplete' : 'pass';
}
