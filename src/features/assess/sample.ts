import type { AssessedAssertion } from '../../core/domain/assessment.ts';
import type { Grade, Outcome } from '../../core/domain/grade.ts';
import type { Run } from '../../core/domain/outcome-codes.ts';
import type { Assertion } from '../../core/domain/suite.ts';
import { verdictOf } from '../../core/domain/verdict.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { type Graded, type Layout, type Loaded, loadFinished } from './grade-history.ts';

export interface Sampling {
  readonly sample: number;
  readonly minSample: number;
  readonly anyRevision: boolean;
}

/** The latest runs, newest first, from runs in time order. Only the newest revision is used when it has enough runs. */
export function chooseSample<T extends Pick<Run, 'revision'>>(runs: readonly T[], sampling: Sampling): T[] {
  const newest = sampling.anyRevision ? null : runs.at(-1)?.revision;
  const ofNewest = newest ? runs.filter(({ revision }) => revision === newest) : [];
  return (ofNewest.length >= sampling.minSample ? ofNewest : runs).slice(-sampling.sample).reverse();
}

/** Newest first. A run that turns out to have no finished execution is replaced by the next one. */
export function loadSample(workspace: Workspace, layout: Layout, runs: Iterable<Run>, sampling: Sampling): Loaded[] {
  const loaded = new Map<Run, Loaded | null>();
  for (let candidates = [...runs].filter(({ gradable }) => gradable); ; ) {
    const chosen = chooseSample(candidates, sampling);
    for (const run of chosen) if (!loaded.has(run)) loaded.set(run, loadFinished(workspace, layout, run));
    const sample = chosen.flatMap((run) => loaded.get(run) ?? []);
    if (sample.length === chosen.length) return sample;
    candidates = candidates.filter((run) => loaded.get(run) !== null);
  }
}

/** Each of `graded` has one grade per assertion, in the suite's order. */
export function assessAssertions(
  assertions: readonly Assertion[],
  graded: readonly Graded[],
  minSample: number,
): AssessedAssertion[] {
  return assertions.map(({ id, text, kind, critical, check }, index) => {
    const evidence = graded.map(({ run, grades }) => {
      const { outcome, quote, reason } = grades[index] as Grade;
      return { execution: run.id, outcome, quote, reason };
    });
    const count = (wanted: Outcome): number => evidence.filter(({ outcome }) => outcome === wanted).length;
    const [met, unmet] = [count('met'), count('unmet')];
    const verdict = verdictOf(met, unmet, minSample);
    return {
      ...{ id, text, kind, critical, judged: check === null },
      ...{ verdict, passed: verdict === 'untestable' ? null : verdict === 'pass' },
      ...{ met, unmet, notApplicable: count('not-applicable'), errors: count('error'), evidence },
    };
  });
}
