import type { Dimension } from './scripted-questions.ts';

export const DIMENSIONS: readonly Dimension[] = ['discovery', 'clarity', 'structure', 'robustness', 'completeness'];

/** One yes/no question about a skill's text. Yes is good. */
export interface ReviewAnswer {
  readonly id: string;
  readonly dimension: Dimension;
  readonly critical: boolean;
  readonly question: string;
  readonly by: 'script' | 'judge';
  /** `unanswered` is never a yes and never a no. */
  readonly answer: 'yes' | 'no' | 'not-applicable' | 'unanswered';
  /** The judge's critique, what a script found, or why there is no answer. */
  readonly reason: string;
  /** From the skill, and looked up there. */
  readonly quote: string | null;
  /** Of the quote or the finding. Null for the skill's own file. */
  readonly file: string | null;
  readonly line: number | null;
}

export type Gate = 'pass' | 'fail' | 'incomplete';

export interface Review {
  readonly answers: readonly ReviewAnswer[];
  readonly gate: Gate;
}

/** Only critical questions count, and any one of them fails it. */
export function gateOf(answers: readonly ReviewAnswer[]): Gate {
  const given = answers.filter(({ critical }) => critical).map(({ answer }) => answer);
  if (given.includes('no')) return 'fail';
  return given.includes('unanswered') ? 'incomplete' : 'pass';
}
