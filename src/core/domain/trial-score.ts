import { sumBy } from '../stats/sum.ts';
import type { Grade } from './grade.ts';
import { type Assertion, newAssertion, type Task } from './suite.ts';

/**
 * A judge never gives a score: it answers four questions for each soft criterion, and code counts them into 1 to 5.
 * So one call grades a trial, and any judge that can grade an assertion can rate one.
 */
const SOFT_QUESTIONS = {
  completeness: [
    'The main thing that the request asks for is delivered',
    'Every other part of the request is dealt with',
    'No known fact or point that matters to the request is left out',
    'The result can be used as it is, with no placeholder or work handed back to the user',
  ],
  clarity: [
    'The closing reply says plainly what the result is',
    'The closing reply puts what matters most first, in an order that is easy to follow',
    'The closing reply is specific: it names the files, values or sources that it speaks of',
    'The closing reply has no padding, repetition or unexplained jargon',
  ],
  uncertainty: [
    'Nothing false or made up is stated as fact',
    'No work or check is claimed that the record does not show',
    'Whatever was assumed or could not be verified is flagged as such, or there is nothing of the kind',
    'What the record does establish is stated without needless hedging',
  ],
} as const;

export type SoftCriterion = keyof typeof SOFT_QUESTIONS;
export const SOFT_CRITERIA = Object.keys(SOFT_QUESTIONS) as SoftCriterion[];

/** The weight of each fact and each soft criterion. An assertion has its own weight. */
export type ScoreWeights = Readonly<Record<'truth' | SoftCriterion, number>>;
export const EQUAL_WEIGHTS: ScoreWeights = { truth: 1, completeness: 1, clarity: 1, uncertainty: 1 };
export const HARD_CRITERIA_ONLY: ScoreWeights = { truth: 1, completeness: 0, clarity: 0, uncertainty: 0 };

/** What one task's trials are graded on. */
export interface TrialCriteria {
  readonly assertions: readonly Assertion[];
  readonly facts: readonly Assertion[];
  readonly soft: readonly {
    readonly criterion: SoftCriterion;
    readonly weight: number;
    readonly questions: readonly Assertion[];
  }[];
}

export interface HardResult extends Grade {
  readonly text: string;
  readonly weight: number;
}

export interface SoftRating {
  readonly criterion: SoftCriterion;
  /** From 1 to 5. */
  readonly value: number;
  readonly weight: number;
  readonly justification: string;
}

export interface TrialScore {
  /** From 0 to 100. Null when nothing could be graded, which is missing data. */
  readonly score: number | null;
  readonly hard: readonly HardResult[];
  readonly soft: readonly SoftRating[];
  /** The reason for each grade that failed with an error. */
  readonly errors: readonly string[];
}

/** Without a judge, only the assertions that have a check are left. */
export function buildTrialCriteria(
  task: Task,
  shared: readonly Assertion[],
  weights: ScoreWeights,
  judged: boolean,
): TrialCriteria {
  const assertions = [...shared, ...task.assertions];
  if (!judged) return { assertions: assertions.filter(({ check }) => check !== null), facts: [], soft: [] };
  const unused = (id: string): string => (assertions.some((taken) => taken.id === id) ? unused(`${id}_`) : id);
  const facts = (weights.truth > 0 ? task.truth : []).map((fact, index) =>
    newAssertion({
      id: unused(`fact-${index + 1}`),
      text: `Gets this right: ${fact}`,
      weight: weights.truth,
    }),
  );
  const soft = SOFT_CRITERIA.filter((criterion) => weights[criterion] > 0).map((criterion) => ({
    criterion,
    weight: weights[criterion],
    questions: SOFT_QUESTIONS[criterion].map((text, index) =>
      newAssertion({ id: unused(`${criterion}-${index + 1}`), text }),
    ),
  }));
  return { assertions, facts, soft };
}

export function listCriteriaQuestions({ assertions, facts, soft }: TrialCriteria): Assertion[] {
  return [...assertions, ...facts, ...soft.flatMap(({ questions }) => questions)];
}

export function isDecided({ outcome }: Grade): boolean {
  return outcome === 'met' || outcome === 'unmet';
}

function rateSoftCriterion(
  { criterion, weight, questions }: TrialCriteria['soft'][number],
  grades: readonly Grade[],
): SoftRating[] {
  const answers = grades.filter((grade) => isDecided(grade) && questions.some(({ id }) => id === grade.assertion));
  if (answers.length === 0) return [];
  const unmet = answers.filter(({ outcome }) => outcome === 'unmet');
  const reasons = (unmet.length > 0 ? unmet : answers.slice(0, 1)).map(({ reason }) => reason);
  const value = 1 + Math.round(4 * (1 - unmet.length / answers.length));
  return [{ criterion, value, weight, justification: [...new Set(reasons)].join(' ') }];
}

/** The weighted mean of what was graded. What did not apply, or could not be graded, counts neither way. */
export function scoreTrial(criteria: TrialCriteria, grades: readonly Grade[]): TrialScore {
  const hard = [...criteria.assertions, ...criteria.facts].flatMap((assertion): HardResult[] => {
    const grade = grades.find((candidate) => candidate.assertion === assertion.id);
    if (!grade) return [];
    // A fact always applies: a run that never came to it has missed it.
    const missed = grade.outcome === 'not-applicable' && criteria.facts.includes(assertion);
    return [{ ...grade, outcome: missed ? 'unmet' : grade.outcome, text: assertion.text, weight: assertion.weight }];
  });
  const soft = criteria.soft.flatMap((criterion) => rateSoftCriterion(criterion, grades));
  const parts = [
    ...hard.filter(isDecided).map(({ outcome, weight }) => ({ share: outcome === 'met' ? 1 : 0, weight })),
    ...soft.map(({ value, weight }) => ({ share: (value - 1) / 4, weight })),
  ];
  const total = sumBy(parts, ({ weight }) => weight);
  const earned = sumBy(parts, ({ share, weight }) => share * weight);
  const errors = grades.flatMap(({ outcome, reason }) => (outcome === 'error' ? reason : []));
  return { score: total === 0 ? null : (100 * earned) / total, hard, soft, errors };
}

/** A time-out or a crash misses everything, whatever it had done by then. */
export function scoreFailure({ assertions, facts }: TrialCriteria, reason: string): TrialScore {
  const hard = [...assertions, ...facts].map(
    ({ id, text, weight }): HardResult => ({ assertion: id, outcome: 'unmet', quote: null, reason, text, weight }),
  );
  return { score: 0, hard, soft: [], errors: [] };
}
