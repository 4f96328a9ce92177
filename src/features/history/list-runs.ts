import { isInPeriod, type Period } from '../../core/base/time.ts';
import type { Invocation } from '../../core/domain/invocation.ts';
import type { RunSummary } from '../../core/domain/run-summary.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { loadRunSummaries } from '../diagnose/run-summaries.ts';

export interface HistoryFilter extends Period {
  readonly trouble?: boolean;
  readonly agent?: string;
  readonly limit?: number;
}

export interface ListedRun {
  readonly invocation: Invocation;
  /** Null when the run is not stored. */
  readonly summary: RunSummary | null;
}

export interface RunList {
  readonly runs: readonly ListedRun[];
  /** How many pass the filter, before the limit. */
  readonly matching: number;
  /** How many were looked at for trouble. Null without that filter. */
  readonly stored: number | null;
  /** How many of those had trouble only in a skill that they loaded. `assess` counts it for that skill alone. */
  readonly inLoadedSkills: number;
}

/** Keeps the order of `invocations`. Only the runs that the answer depends on are summarized. */
export function listRuns(
  workspace: Pick<Workspace, 'store' | 'now'>,
  invocations: readonly Invocation[],
  filter: HistoryFilter,
): RunList {
  const inPeriod = invocations.filter(({ at, agent }) => isInPeriod(at, filter) && agent === (filter.agent ?? agent));
  const needed = filter.trouble ? inPeriod : inPeriod.slice(0, filter.limit);
  const summaries = loadRunSummaries(workspace, needed);
  const runs = needed.map((invocation) => ({ invocation, summary: summaries.get(invocation.id) ?? null }));
  if (!filter.trouble) return { runs, matching: inPeriod.length, stored: null, inLoadedSkills: 0 };
  const troubled = runs.filter(({ summary }) => summary?.trouble);
  const inLoadedSkills = troubled.filter(
    ({ summary }) => !summary?.incidents.some(({ own, trouble }) => own && trouble),
  ).length;
  return { runs: troubled.slice(0, filter.limit), matching: troubled.length, stored: summaries.size, inLoadedSkills };
}
