import type { Grade } from '../../../core/domain/grade.ts';
import type { Estimate } from '../../../core/domain/model.ts';
import { createGrader } from '../../../engine/grade/grader.ts';
import type { Model } from '../../../engine/llm/model.ts';
import { readMeta, writeMeta } from '../../../engine/store/meta.ts';
import type { Store } from '../../../engine/store/store.ts';
import type { Opinions } from '../calibration.ts';
import type { Specimen } from './specimens.ts';
import { userGrades } from './user-grades.ts';

const ROUND = 'calibration-round';

/** One judge, asked the same thing several times. */
export interface Panel {
  estimate(specimens: readonly Specimen[]): Estimate;
  /** The grades of every repeat. */
  grade(specimen: Specimen): Promise<Grade[]>;
}

/** After this, no earlier repeat is used again. */
export function startRound(store: Store): void {
  store.write(() => writeMeta(store, ROUND, String(Number(readMeta(store, ROUND)) + 1)));
}

/** Each repeat is a call of its own, never an assessment's kept grade, and is kept under its own name. */
export function openPanel(
  store: Store,
  judge: Model,
  seat: 'first' | 'second',
  repeats: number,
  nextRound: boolean = false,
): Panel {
  const grader = createGrader(store, judge);
  // A dry run of --fresh estimates the next round without starting it.
  const round = Number(readMeta(store, ROUND)) + Number(nextRound);
  const takes = Array.from({ length: repeats }, (_, repeat) => `calibration ${round} ${seat} ${repeat}`);
  return {
    estimate: (specimens) =>
      specimens
        .flatMap(({ execution, assertions, source: { truth } }) =>
          takes.map((take) => grader.estimate([execution], assertions, { take, truth })),
        )
        .reduce((sum, one) => ({ calls: sum.calls + one.calls, usd: sum.usd + one.usd }), { calls: 0, usd: 0 }),
    async grade({ execution, assertions, source: { truth } }) {
      return (await Promise.all(takes.map((take) => grader.grade(execution, assertions, { take, truth })))).flat();
    },
  };
}

/** Executions are asked about in order, so that a run that the cap cuts short has whole ones to compare. */
export async function gatherOpinions(
  store: Store,
  specimens: readonly Specimen[],
  panels: { readonly first: Panel; readonly second: Panel | null },
  onProgress: (done: number) => void,
): Promise<Opinions[]> {
  const userGrade = userGrades(store);
  const opinions: Opinions[] = [];
  for (const [index, specimen] of specimens.entries()) {
    onProgress(index);
    const [first, second = []] = await Promise.all([panels.first.grade(specimen), panels.second?.grade(specimen)]);
    for (const assertion of specimen.assertions) {
      const own = (grades: readonly Grade[]): Grade[] => grades.filter((grade) => grade.assertion === assertion.id);
      opinions.push({
        ...{
          skill: specimen.source.skill,
          execution: specimen.execution.id,
          assertion: assertion.id,
          text: assertion.text,
        },
        ...{ judge: own(first), second: own(second), user: userGrade(specimen, assertion) },
      });
    }
  }
  return opinions;
}
