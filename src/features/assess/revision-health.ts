import type { AssessmentRecord, RevisionHealth } from '../../core/domain/assessment.ts';
import { toBodyRevision } from '../../core/domain/folder-version.ts';
import { type GradedRun, outcomeAt } from '../../core/domain/graded-run.ts';
import { decideVerdict, isBelowHealthy, summarizeVerdicts, type VerdictSummary } from '../../core/domain/verdict.ts';
import type { SampleOptions } from './sample.ts';

/** The verdicts that these runs' stored outcomes give for the assertions at these positions. */
export function summarizeRuns(
  runs: readonly GradedRun[],
  positions: readonly number[],
  minSample: number,
): VerdictSummary {
  const count = (position: number, outcome: string): number =>
    runs.filter(({ marks }) => outcomeAt(marks, position) === outcome).length;
  return summarizeVerdicts(positions.map((at) => decideVerdict(count(at, 'met'), count(at, 'unmet'), minSample)));
}

/** What an assessment would have said at each revision's last run, on the assertions at these positions. */
export function healthByRevision(
  runs: readonly GradedRun[],
  positions: readonly number[],
  sampling: SampleOptions,
): RevisionHealth[] {
  const groups = new Map<string, GradedRun[]>();
  for (const run of runs) {
    if (run.revision !== null && !groups.get(run.revision)?.push(run)) groups.set(run.revision, [run]);
  }
  const healths = [...groups].map(([revision, group]): RevisionHealth => {
    const { passRate, health } = summarizeRuns(group.slice(-sampling.sample), positions, sampling.minSample);
    const [firstAt, lastAt] = [(group[0] as GradedRun).at, (group.at(-1) as GradedRun).at];
    return { revision, runs: group.length, firstAt, lastAt, passRate, health };
  });
  return healths.sort((a, b) => a.lastAt - b.lastAt);
}

/** Based on the stored grades, or else on an earlier assessment that they do not contradict. */
export function findLastHealthyRevision(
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

/**
 * Small edits to other files can leave every revision with too few runs to judge. The runs of an earlier body are then
 * judged together, under its last revision.
 */
export function findLastHealthyBody(
  current: string | null,
  runs: readonly GradedRun[],
  positions: readonly number[],
  sampling: SampleOptions,
): string | null {
  if (runs.every(({ revision }) => !revision?.includes('.'))) return null;
  const byBody = runs.map((run) => ({ ...run, revision: run.revision && toBodyRevision(run.revision) }));
  const body = findLastHealthyRevision(
    current && toBodyRevision(current),
    healthByRevision(byBody, positions, sampling),
    [],
  );
  return runs.findLast(({ revision }) => body !== null && revision?.startsWith(body))?.revision ?? null;
}
