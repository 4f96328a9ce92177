import { randomUUID } from 'node:crypto';
import { digest } from '../../core/base/digest.ts';
import type { Invocation } from '../../core/domain/invocation.ts';
import { readMeta, writeMeta } from './meta.ts';
import { query } from './query-builder.ts';
import type { Tables } from './schema/tables.ts';
import type { Store } from './store.ts';

export type PushReceipt = Tables['team_receipts'];

/** An attempt or a hook line. The two can share an id. */
export interface InvocationChange extends Omit<Invocation, 'session' | 'agent' | 'clientVersion' | 'captured'> {
  readonly source: 'hook' | 'transcript';
  /** 1 when it is an invocation. */
  readonly counts: number;
}

export function machineId(store: Store): string {
  const make = (): string => {
    const id = readMeta(store, 'machine') ?? randomUUID();
    writeMeta(store, 'machine', id);
    return id;
  };
  return readMeta(store, 'machine') ?? store.write(make);
}

export function latestStamp(store: Store): number {
  return Number(readMeta(store, 'stamp'));
}

/** The highest stamp first. */
export function listReceipts(store: Store): PushReceipt[] {
  return store.all(query.selectFrom('team_receipts').selectAll().orderBy('stamp', 'desc'));
}

export function replaceReceipt(store: Store, earlier: PushReceipt | null, receipt: PushReceipt): void {
  store.write(() => {
    if (earlier) store.run(query.deleteFrom('team_receipts').where('id', '=', earlier.id));
    store.run(query.insertInto('team_receipts').values(receipt));
  });
}

/**
 * Both records of every id that changed or was graded after a stamp, oldest first. Unlike a list of invocations, it has
 * those that have stopped being one. The indexes are named, so that its time can only depend on what changed.
 */
export function listInvocationChanges(store: Store, afterStamp: number): InvocationChange[] {
  const sql = `with changed (id) as materialized (
      select id from attempts indexed by attempts_by_stamp where stamp > @afterStamp
      union select id from hook_lines indexed by hook_lines_by_stamp where stamp > @afterStamp
      union select invocation from outcomes indexed by outcomes_by_stamp where stamp > @afterStamp)
    select id, skill, route, at, project, folder, revision, model, stamp, 'transcript' as source,
        status = 'loaded' as counts
      from changed cross join attempts using (id) where route <> 'agent' and status <> 'pending'
    union all
    select id, skill, route, at, project, null, null, null, stamp, 'hook', joined = 0
      from changed cross join hook_lines using (id)
    order by at, id`;
  return store.statement<InvocationChange>(sql).all({ afterStamp });
}

export function loadRepositoryIdentity(store: Store, folder: string): string | null {
  const row = store.first(query.selectFrom('team_places').select('place').where('folder', '=', digest(folder)));
  return row?.place ?? null;
}

export function saveRepositoryIdentity(store: Store, folder: string, place: string): void {
  store.run(query.replaceInto('team_places').values({ folder: digest(folder), place }));
}
