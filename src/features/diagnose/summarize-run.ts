import { hasTrouble } from '../../core/domain/incident.ts';
import type { RunSummary } from '../../core/domain/run-summary.ts';
import { toSingleLine } from '../../core/text/terminal.ts';
import { findAllIncidents } from '../../engine/incidents/stored-incidents.ts';
import { loadExecution } from '../../engine/store/executions.ts';
import type { StoredRun } from '../../engine/store/run-summaries.ts';
import type { Store } from '../../engine/store/store.ts';

const REQUEST_LENGTH = 200;

export function summarizeRun(store: Store, run: StoredRun, now: number): RunSummary | null {
  const execution = loadExecution(store, run.id, { turns: 'auto', now, withBefore: false });
  if (execution === null) return null;
  const found = findAllIncidents(store, execution, 'auto');
  const { id, request, ended, ownSpending, workMs } = execution;
  const trouble = hasTrouble(found.incidents);
  return { id, request: toSingleLine(request, REQUEST_LENGTH), ended, ...found, trouble, ownSpending, workMs };
}
