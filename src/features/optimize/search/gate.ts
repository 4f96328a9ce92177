import type { Transition } from '../../../core/domain/optimization.ts';
import { isAhead, meanScore } from '../../battle/comparison.ts';
import type { ByTask, Scored } from './scores.ts';

/** How one assertion did in each of these trials, from 0 to 100. */
export function sharesOf(trials: readonly Scored[] | undefined, assertion: string): number[] {
  return (trials ?? [])
    .map(({ results }) => results.find(({ id }) => id === assertion))
    .filter((result) => result !== undefined)
    .map(({ share }) => 100 * share);
}

/** For each task, the assertions that were graded under both texts. */
export function transitionsBetween(parent: ByTask<Scored>, variant: ByTask<Scored>): Transition[] {
  return [...variant].flatMap(([task, trials]) => {
    const graded = new Map<string, boolean>();
    for (const { results } of trials) for (const { id, critical } of results) graded.set(id, critical);
    return [...graded].flatMap(([assertion, critical]): Transition[] => {
      const before = meanScore([sharesOf(parent.get(task), assertion)]);
      const after = meanScore([sharesOf(trials, assertion)]);
      if (before === null || after === null) return [];
      const [ifPassed, ifFailed] =
        after > 50 ? (['kept-passing', 'improved'] as const) : (['regressed', 'kept-failing'] as const);
      return [{ task, assertion, critical, change: before > 50 ? ifPassed : ifFailed, before, after }];
    });
  });
}

export type Pair = readonly [parent: ByTask<Scored>, variant: ByTask<Scored>];

export function regressionsIn([parent, variant]: Pair): Transition[] {
  return transitionsBetween(parent, variant).filter(({ change }) => change === 'regressed');
}

/**
 * What regressed in both runs. Among many assertions that hold only at times, one often flips twice by luck, so the
 * two runs together must also put the fall beyond chance. A critical assertion gets no such benefit of the doubt.
 */
export function regressedTwice(first: Pair, second: Pair): Transition[] {
  const earlier = regressionsIn(first);
  return regressionsIn(second).filter(({ task, assertion, critical }) => {
    if (!earlier.some((other) => other.task === task && other.assertion === assertion)) return false;
    const pooled = (side: 0 | 1): number[] =>
      [first, second].flatMap((run) => sharesOf(run[side].get(task), assertion));
    return critical || isAhead([pooled(0)], [pooled(1)], 2);
  });
}
