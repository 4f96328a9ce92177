import type { Grade } from '../../../core/domain/grade.ts';
import { addEstimates, type CostEstimate } from '../../../core/domain/model-call.ts';
import { createGrader } from '../../../engine/grade/grader.ts';
import type { Model } from '../../../engine/llm/model.ts';
import { readMeta, writeMeta } from '../../../engine/store/meta.ts';
import type { Store } from '../../../engine/store/store.ts';
import type { GradeSet } from './result.ts';
import type { SampledRun } from './sample.ts';
import { loadUserGradeLookup } from './user-grades.ts';

const ROUND_KEY = 'calibration-round';

/** Asks one judge to grade the same runs several times. */
export interface RepeatGrader {
  estimate(runs: readonly SampledRun[]): CostEstimate;
  /** The grades of every repeat. */
  grade(run: SampledRun): Promise<Grade[]>;
}

/** Starts a new round, in which no cached repeat from an earlier round is reused. */
export function startCalibrationRound(store: Store): void {
  store.write(() => writeMeta(store, ROUND_KEY, String(Number(readMeta(store, ROUND_KEY)) + 1)));
}

/** Each repeat is a separate call with its own cache key. An assessment's cached grades are never used. */
export function openRepeatGrader(
  store: Store,
  judge: Model,
  role: 'first' | 'second',
  repeats: number,
  nextRound: boolean = false,
): RepeatGrader {
  const grader = createGrader(store, judge);
  // A dry run of --fresh estimates the next round without starting it.
  const round = Number(readMeta(store, ROUND_KEY)) + Number(nextRound);
  const takes = Array.from({ length: repeats }, (_, repeat) => `calibration ${round} ${role} ${repeat}`);
  return {
    estimate: (runs) =>
      runs
        .flatMap(({ execution, assertions, source: { truth } }) =>
          takes.map((take) => grader.estimate([execution], assertions, { take, truth })),
        )
        .reduce(addEstimates, { calls: 0, usd: 0 }),
    async grade({ execution, assertions, source: { truth } }) {
      return (await Promise.all(takes.map((take) => grader.grade(execution, assertions, { take, truth })))).flat();
    },
  };
}

/** Grades one run at a time, so that complete runs are left to compare if the spending cap is reached. */
export async function collectGradeSets(
  store: Store,
  runs: readonly SampledRun[],
  graders: { readonly first: RepeatGrader; readonly second: RepeatGrader | null },
  onProgress: (done: number) => void,
): Promise<GradeSet[]> {
  const userGrade = loadUserGradeLookup(store);
  const gradeSets: GradeSet[] = [];
  for (const [index, run] of runs.entries()) {
    onProgress(index);
    const [first, second = []] = await Promise.all([graders.first.grade(run), graders.second?.grade(run)]);
    for (const assertion of run.assertions) {
      const own = (grades: readonly Grade[]): Grade[] => grades.filter((grade) => grade.assertion === assertion.id);
      const { id, text } = assertion;
      const grades = { judge: own(first), second: own(second), user: userGrade(run, assertion) };
      gradeSets.push({ skill: run.source.skill, execution: run.execution.id, assertion: id, text, ...grades });
    }
  }
  return gradeSets;
}
