import type { InferResult } from 'kysely';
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

/** `open` has, for each finding's key, the time when it was first found. */
export function finishAudit(store: Store, id: number, at: number, open: ReadonlyMap<string, number>): void {
  store.write(() => {
    store.run(query.updateTable('audits').set({ ended_at: at }).where('id', '=', id));
    store.run(query.deleteFrom('audits').where('id', '<', id));
    store.run(query.deleteFrom('open_findings'));
    const insert = store.statement('insert into open_findings values (?, ?)');
    for (const [key, since] of open) insert.run(key, since);
  });
}

export function loadOpenFindings(store: Store): Map<string, number> {
  return new Map(store.all(query.selectFrom('open_findings').selectAll()).map(({ key, since }) => [key, since]));
}
