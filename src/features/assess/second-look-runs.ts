import { createGrader } from '../../engine/grade/grader.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import type { AssessOptions } from './options.ts';
import { prepareSample } from './prepare-sample.ts';
import type { AssessmentTarget } from './target.ts';

/** Older runs say little about the skill as it is. */
const LATEST_RUNS = 100;

/** The runs that a second look would need a call of its own for: the latest, apart from those about to be graded by the judge. */
export async function listSecondLookRuns(
  workspace: Workspace,
  target: AssessmentTarget,
  options: AssessOptions,
  since: number = 0,
): Promise<string[]> {
  const { sample, layout, member, runs } = await prepareSample(workspace, target, options);
  const grader = createGrader(workspace.store, options.judge);
  const toGrade = sample
    .filter(
      ({ execution }) => grader.estimate([execution], layout.suite.assertions, { truth: member?.scope }).calls > 0,
    )
    .map(({ run }) => run.id);
  return [...runs.values()]
    .filter(({ gradable, at }) => gradable && at >= since)
    .slice(-LATEST_RUNS)
    .flatMap(({ id }) => (toGrade.includes(id) ? [] : id));
}
