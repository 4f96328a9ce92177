import type { Assertion } from '../../core/domain/suite.ts';
import type { Trial, TrialSpec } from '../../core/domain/trial.ts';
import {
  listCriteriaQuestions,
  scoreFailure,
  scoreTrial,
  type TrialCriteria,
  type TrialScore,
} from '../../core/domain/trial-score.ts';
import type { Grader } from '../grade/grader.ts';
import { listFolderAssertions } from './runner.ts';
import { withTrialIncidents } from './trial-incidents.ts';

/** The assertions not yet graded in the trial's folder. If one had its `when` checked there, the `when` held. */
export function listUngradedAssertions(spec: TrialSpec, trial: Trial, criteria: TrialCriteria): Assertion[] {
  const inFolder = new Set(listFolderAssertions(spec).map(({ id }) => id));
  return listCriteriaQuestions(criteria)
    .filter(({ id }) => !trial.folderGrades.some(({ assertion }) => assertion === id))
    .map((question) => (inFolder.has(question.id) ? { ...question, when: null } : question));
}

/** Scores a trial with at most one judge call, which is cached like any other. */
export async function gradeTrial(
  grader: Grader,
  spec: TrialSpec,
  trial: Trial,
  criteria: TrialCriteria,
): Promise<TrialScore> {
  if (trial.failure !== null) return scoreFailure(criteria, `The trial ${trial.failure}.`);
  const ungraded = listUngradedAssertions(spec, trial, criteria);
  const grades = await grader.grade(withTrialIncidents(trial.execution, spec.contender, ungraded), ungraded, {
    truth: spec.task.truth,
  });
  return scoreTrial(criteria, [...trial.folderGrades, ...grades]);
}
