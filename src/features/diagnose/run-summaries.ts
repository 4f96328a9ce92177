import type { RunSummary } from '../../core/domain/run-summary.ts';
import { SUMMARY_VERSION } from '../../core/domain/summary-version.ts';
import {
  listStoredRuns,
  loadCurrentSummaries,
  type StampedRun,
  saveRunSummary,
} from '../../engine/store/run-summaries.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { summarizeRun } from './summarize-run.ts';

/** Saving in batches keeps the write lock short, and keeps the work done so far if the user presses Ctrl-C. */
const BATCH_SIZE = 200;

/** The summaries of these invocations, by id. A run that is not stored has none. Outdated ones are worked out again. */
export function loadRunSummaries(
  { store, now }: Pick<Workspace, 'store' | 'now'>,
  runs: readonly StampedRun[],
): ReadonlyMap<string, RunSummary> {
  const summaries = loadCurrentSummaries(store, runs, SUMMARY_VERSION);
  const missing = runs.filter(({ id }) => !summaries.has(id)).map(({ id }) => id);
  const outdated = listStoredRuns(store, missing);
  for (let start = 0; start < outdated.length; start += BATCH_SIZE) {
    const batch = outdated.slice(start, start + BATCH_SIZE).flatMap((run) => {
      const summary = summarizeRun(store, run, now());
      return summary ? [{ run, summary }] : [];
    });
    for (const { run, summary } of batch) summaries.set(run.id, summary);
    // A run can stop being `running` by the passing of time alone, which changes no stamp.
    const ended = batch.filter(({ summary }) => summary.ended !== 'running');
    if (ended.length === 0) continue;
    store.write(() => {
      for (const { run, summary } of ended) saveRunSummary(store, run, SUMMARY_VERSION, summary);
    });
  }
  return summaries;
}
