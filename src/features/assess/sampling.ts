import type { AssessmentRecord, RevisionHealth } from '../../core/domain/assessment.ts';
import { outcomeAt, type Run } from '../../core/domain/marks.ts';
import { isBelowHealthy, summarise, verdictOf } from '../../core/domain/verdict.ts';

export interface Sampling {
  readonly sample: number;
  readonly minSample: number;
  readonly anyRevision: boolean;
}

/** From runs in time order, the latest, newest first: of the newest revision alone when that has enough. */
export function chooseSample<T extends Pick<Run, 'revision'>>(runs: readonly T[], sampling: Sampling): T[] {
  const newest = sampling.anyRevision ? null : runs.at(-1)?.revision;
  const ofNewest = newest ? runs.filter(({ revision }) => revision === newest) : [];
  return (ofNewest.length >= sampling.minSample ? ofNewest : runs).slice(-sampling.sample).reverse();
}

/** What an assessment would have said at each revision's last run, on the assertions at these positions. */
export function healthByRevision(
  runs: readonly Run[],
  positions: readonly number[],
  sampling: Sampling,
): RevisionHealth[] {
  const groups = new Map<string, Run[]>();
  for (const run of runs) {
    if (run.revision !== null && !groups.get(run.revision)?.push(run)) groups.set(run.revision, [run]);
  }
  const healths = [...groups].map(([revision, group]): RevisionHealth => {
    const last = group.slice(-sampling.sample);
    const verdicts = positions.map((position) => {
      const count = (outcome: string): number =>
        last.filter(({ marks }) => outcomeAt(marks, position) === outcome).length;
      return verdictOf(count('met'), count('unmet'), sampling.minSample);
    });
    const { passRate, health } = summarise(verdicts);
    return {
      revision,
      runs: group.length,
      firstAt: (group[0] as Run).at,
      lastAt: (last.at(-1) as Run).at,
      passRate,
      health,
    };
  });
  return healths.sort((a, b) => a.lastAt - b.lastAt);
}

/** By the stored grades, or else by an earlier assessment that they do not contradict. */
export function lastHealthyRevision(
  current: string | null,
  revisions: readonly RevisionHealth[],
  trend: readonly AssessmentRecord[],
): string | null {
  const ruledOut = new Set([
    null,
    current,
    ...revisions.filter(({ health }) => isBelowHealthy(health)).map(({ revision }) => revision),
  ]);
  return (
    [...trend, ...revisions].findLast(({ health, revision }) => health === 'healthy' && !ruledOut.has(revision))
      ?.revision ?? null
  );
}
