import type { AssertionTransition } from '../../../core/domain/optimization.ts';
import { isSignificantlyAhead, meanScore } from '../../battle/statistics.ts';
import type { ScoredObservation, ScoredTrials } from './scores.ts';

/** One assertion's score, from 0 to 100, in each of these trials. */
export function assertionScores(trials: readonly ScoredObservation[] | undefined, assertion: string): number[] {
  const results = (trials ?? []).flatMap((trial) => trial.results.find(({ id }) => id === assertion) ?? []);
  return results.map(({ share }) => 100 * share);
}

/** Covers the assertions of each task that were graded under both texts. */
export function listTransitions(parent: ScoredTrials, variant: ScoredTrials): AssertionTransition[] {
  return [...variant].flatMap(([task, trials]) => {
    const graded = new Map(trials.flatMap(({ results }) => results.map(({ id, critical }) => [id, critical])));
    return [...graded].flatMap(([assertion, critical]): AssertionTransition[] => {
      const before = meanScore([assertionScores(parent.get(task), assertion)]);
      const after = meanScore([assertionScores(trials, assertion)]);
      if (before === null || after === null) return [];
      const [ifPassed, ifFailed] =
        after > 50 ? (['kept-passing', 'improved'] as const) : (['regressed', 'kept-failing'] as const);
      return [{ task, assertion, critical, change: before > 50 ? ifPassed : ifFailed, before, after }];
    });
  });
}

export type ScoredPair = readonly [parent: ScoredTrials, variant: ScoredTrials];

export function findRegressions([parent, variant]: ScoredPair): AssertionTransition[] {
  return listTransitions(parent, variant).filter(({ change }) => change === 'regressed');
}

/**
 * The assertions that regressed in both runs. Among many flaky assertions one often flips twice by luck, so the drop
 * must also be significant over both runs together. A critical assertion only has to regress twice.
 */
export function findRepeatedRegressions(first: ScoredPair, second: ScoredPair): AssertionTransition[] {
  const earlier = findRegressions(first);
  return findRegressions(second).filter(({ task, assertion, critical }) => {
    if (!earlier.some((other) => other.task === task && other.assertion === assertion)) return false;
    const pooled = (side: 0 | 1): number[] =>
      [first, second].flatMap((run) => assertionScores(run[side].get(task), assertion));
    return critical || isSignificantlyAhead([pooled(0)], [pooled(1)], 2);
  });
}
