import type { AssessedAssertion } from '../../core/domain/assessment.ts';
import { toBodyRevision } from '../../core/domain/folder-version.ts';
import type { Grade, GradeOutcome } from '../../core/domain/grade.ts';
import { type GradedRun, isLostToOutage } from '../../core/domain/graded-run.ts';
import type { Assertion } from '../../core/domain/suite.ts';
import { decideVerdict } from '../../core/domain/verdict.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { type LoadedRun, loadFinishedRun, type OutcomeLayout, type RunWithGrades } from './grade-history.ts';

export interface SampleOptions {
  readonly sample: number;
  readonly minSample: number;
  readonly anyRevision: boolean;
}

/** The latest runs, newest first, from runs in time order. Only the newest revision, or else its body, is used when it has enough runs. */
export function chooseSample<T extends Pick<GradedRun, 'revision'>>(runs: readonly T[], sampling: SampleOptions): T[] {
  const newest = sampling.anyRevision ? null : runs.at(-1)?.revision;
  if (!newest) return runs.slice(-sampling.sample).reverse();
  const ofBody = runs.filter(({ revision }) => revision?.startsWith(toBodyRevision(newest)));
  const ofNewest = ofBody.filter(({ revision }) => revision === newest);
  const chosen = [ofNewest, ofBody].find(({ length }) => length >= sampling.minSample) ?? runs;
  return chosen.slice(-sampling.sample).reverse();
}

/** Newest first. A run that turns out to have no finished execution is replaced by the next one. */
export function loadSample(
  workspace: Workspace,
  layout: OutcomeLayout,
  runs: Iterable<GradedRun>,
  sampling: SampleOptions,
): LoadedRun[] {
  const loaded = new Map<GradedRun, LoadedRun | null>();
  for (let candidates = [...runs].filter((run) => run.gradable && !isLostToOutage(run)); ; ) {
    const chosen = chooseSample(candidates, sampling);
    for (const run of chosen) if (!loaded.has(run)) loaded.set(run, loadFinishedRun(workspace, layout, run));
    const sample = chosen.flatMap((run) => loaded.get(run) ?? []);
    if (sample.length === chosen.length) return sample;
    candidates = candidates.filter((run) => loaded.get(run) !== null);
  }
}

/** Each of `graded` has one grade per assertion, in the suite's order. */
export function assessAssertions(
  assertions: readonly Assertion[],
  graded: readonly RunWithGrades[],
  minSample: number,
): AssessedAssertion[] {
  return assertions.map(({ id, text, kind, critical, check }, index) => {
    const evidence = graded.map(({ run, grades }) => {
      const { outcome, quote, reason } = grades[index] as Grade;
      return { execution: run.id, outcome, quote, reason };
    });
    const count = (wanted: GradeOutcome): number => evidence.filter(({ outcome }) => outcome === wanted).length;
    const [met, unmet] = [count('met'), count('unmet')];
    const verdict = decideVerdict(met, unmet, minSample);
    return {
      ...{ id, text, kind, critical, judged: check === null },
      ...{ verdict, passed: verdict === 'untestable' ? null : verdict === 'pass' },
      ...{
        met,
        unmet,
        notApplicable: count('not-applicable'),
        cannotTell: count('cannot-tell'),
        errors: count('error'),
        evidence,
      },
    };
  });
}
