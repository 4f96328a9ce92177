import type { InferResult } from 'kysely';
import { type OpenFinding, saveOpenFindings } from './findings.ts';
import { query } from './query-builder.ts';
import type { Store } from './store.ts';

const newestFirst = query
  .selectFrom('audits')
  .select(['started_at as startedAt', 'ended_at as endedAt', 'error'])
  .orderBy('id', 'desc');

export type AuditRun = InferResult<typeof newestFirst>[number];

/** The audit that started last, whatever became of it. */
export function lastAttemptedAudit(store: Store): AuditRun | null {
  return store.first(newestFirst) ?? null;
}

export function lastFinishedAudit(store: Store): AuditRun | null {
  return store.first(newestFirst.where('ended_at', 'is not', null).where('error', 'is', null)) ?? null;
}

/** Returns the new audit's id. Call it holding the audit lock: it drops the rows of audits that never finished. */
export function startAudit(store: Store, at: number): number {
  return store.write(() => {
    store.run(
      query.deleteFrom('audits').where((is) => is.or([is('ended_at', 'is', null), is('error', 'is not', null)])),
    );
    return store.first(query.insertInto('audits').values({ started_at: at }).returning('id'))?.id as number;
  });
}

export function failAudit(store: Store, id: number, at: number, error: string): void {
  store.run(query.updateTable('audits').set({ ended_at: at, error }).where('id', '=', id));
}

/** `open` replaces the findings of the audit before. */
export function finishAudit(store: Store, id: number, at: number, open: readonly OpenFinding[]): void {
  store.write(() => {
    store.run(query.updateTable('audits').set({ ended_at: at }).where('id', '=', id));
    store.run(query.deleteFrom('audits').where('id', '<', id));
    saveOpenFindings(store, open);
  });
}
