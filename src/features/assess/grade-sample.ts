import { pluralize } from '../../core/base/strings.ts';
import type { Execution } from '../../core/domain/execution.ts';
import type { Grade } from '../../core/domain/grade.ts';
import { outcomeAt } from '../../core/domain/graded-run.ts';
import type { CostEstimate } from '../../core/domain/model-call.ts';
import { gradeChecks } from '../../engine/grade/grade-checks.ts';
import { createGrader, type GradeOptions } from '../../engine/grade/grader.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { addSecondLookToGrading } from '../diagnose/second-look/ask.ts';
import { type OutcomeLayout, outcomePosition, type RunWithGrades, toExecutions } from './grade-history.ts';
import type { AssessOptions } from './options.ts';
import { prepareSample } from './prepare-sample.ts';
import type { AssessmentTarget } from './target.ts';

function toGradeOptions(workspace: Workspace, options: AssessOptions, truth?: readonly string[]): GradeOptions {
  const { judge, secondLook = workspace.config.judge.secondLook } = options;
  return { truth, extraQuestion: secondLook ? addSecondLookToGrading(workspace, judge) : undefined };
}

/** For each execution, one grade per assertion. */
export async function gradeSample(
  workspace: Workspace,
  { suite, skill }: OutcomeLayout,
  executions: readonly Execution[],
  truth: readonly string[] | undefined,
  options: AssessOptions,
): Promise<Grade[][]> {
  // Grading all executions in one call sets up the regex timeout only once, which speeds up audits.
  if (suite.assertions.every(({ check }) => check !== null)) return gradeChecks(suite.assertions, executions);
  const grader = createGrader(workspace.store, options.judge);
  const gradeOptions = toGradeOptions(workspace, options, truth);
  if (options.beforeSpending) {
    const estimate = grader.estimate(executions, suite.assertions, gradeOptions);
    await options.beforeSpending(estimate);
    if (estimate.calls > 0 && !options.judge.stopped())
      options.report?.(`Judging ${pluralize(estimate.calls, 'run')} of ${skill}`);
  }
  return Promise.all(executions.map((execution) => grader.grade(execution, suite.assertions, gradeOptions)));
}

export function fillFromEarlierGrades(layout: OutcomeLayout, { grades, ...graded }: RunWithGrades): RunWithGrades {
  const filled = grades.map((grade): Grade => {
    const outcome = grade.outcome === 'error' && outcomeAt(graded.run.marks, outcomePosition(layout, grade.assertion));
    return outcome ? { ...grade, outcome, reason: 'As it was graded in an earlier assessment.' } : grade;
  });
  return { ...graded, grades: filled };
}

/** What judging the sample would cost now. It calls no model, and stores no assessment or log. */
export async function estimateAssessment(
  workspace: Workspace,
  target: AssessmentTarget,
  options: AssessOptions,
): Promise<CostEstimate> {
  const { sample, layout, member } = await prepareSample(workspace, target, options);
  const grader = createGrader(workspace.store, options.judge);
  return grader.estimate(
    toExecutions(sample),
    layout.suite.assertions,
    toGradeOptions(workspace, options, member?.scope),
  );
}
