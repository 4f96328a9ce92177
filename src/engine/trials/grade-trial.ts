import type { Assertion } from '../../core/domain/suite.ts';
import type { Trial, TrialSpec } from '../../core/domain/trial.ts';
import {
  type Criteria,
  questionsIn,
  scoreFailure,
  scoreTrial,
  type TrialScore,
} from '../../core/domain/trial-score.ts';
import type { Grader } from '../grade/grader.ts';
import { folderAssertions } from './runner.ts';

/** What was not graded in the trial's folder. An assertion left over from there has had its `when` met. */
export function openQuestions(spec: TrialSpec, trial: Trial, criteria: Criteria): Assertion[] {
  const inFolder = new Set(folderAssertions(spec).map(({ id }) => id));
  return questionsIn(criteria)
    .filter(({ id }) => !trial.folderGrades.some(({ assertion }) => assertion === id))
    .map((question) => (inFolder.has(question.id) ? { ...question, when: null } : question));
}

/** With at most one call of the judge, which is kept like any other. */
export async function gradeTrial(
  grader: Grader,
  spec: TrialSpec,
  trial: Trial,
  criteria: Criteria,
): Promise<TrialScore> {
  if (trial.failure !== null) return scoreFailure(criteria, `The trial ${trial.failure}.`);
  const grades = await grader.grade(trial.execution, openQuestions(spec, trial, criteria), { truth: spec.task.truth });
  return scoreTrial(criteria, [...trial.folderGrades, ...grades]);
}
