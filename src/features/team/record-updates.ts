import { sql } from 'kysely';
import type { SharedRecord } from '../../core/domain/team.ts';
import type { Store } from '../../engine/store/store.ts';
import { listReceipts, type PushReceipt } from '../../engine/store/team.ts';
import type { LocalRecord } from './local-changes.ts';
import type { TeamDatabase } from './schema.ts';

const BATCH = 2000;
const COLUMNS = ['source', 'skill', 'at', 'route', 'revision', 'model', 'met', 'unmet', 'not_applicable'] as const;

/** A record that the server lacks, and the one that it supersedes. */
export interface RecordUpdate {
  readonly record: SharedRecord;
  readonly held: SharedRecord | null;
}

/** The latest of this database's pushes that the server holds. A new, emptied or restored server holds none. */
export async function findReceipt(server: TeamDatabase, store: Store): Promise<PushReceipt | null> {
  const receipts = listReceipts(store);
  const ids = receipts.map(({ id }) => id);
  const held = await server.selectFrom('pushes').select('id').where(sql<boolean>`id = any(${ids})`).execute();
  return receipts.find(({ id }) => held.some((push) => push.id === id)) ?? null;
}

/** Several copies of a history may push the same id in any order. A less complete record must not replace a fuller one. */
function nextVersion({ record, hooked }: LocalRecord, held: SharedRecord | null): SharedRecord | null {
  if (held === null) return record.skill !== null || hooked ? { ...record, version: 1 } : null;
  const version = held.version + 1;
  if (held.source === 'transcript' && record.source === 'hook') return null;
  if (record.skill === null) return held.skill === null ? null : { ...record, version };
  const isOwnCorrection = record.machine === held.machine && record.stamp > held.stamp;
  if (held.skill === null && held.source === record.source && !isOwnCorrection) return null;

  const { met, unmet, not_applicable } = record.met === null ? held : record;
  const known = { revision: record.revision ?? held.revision, model: record.model ?? held.model };
  const next = { ...record, ...known, met, unmet, not_applicable, version };
  return COLUMNS.some((column) => JSON.stringify(next[column]) !== JSON.stringify(held[column])) ? next : null;
}

export function inBatches<T>(items: readonly T[]): T[][] {
  return Array.from({ length: Math.ceil(items.length / BATCH) }, (_, n) => items.slice(n * BATCH, (n + 1) * BATCH));
}

/** The rows that the server needs in order to match the local records. `server` is null if it has no tables. */
export async function planRecordUpdates(
  server: TeamDatabase | null,
  localRecords: readonly LocalRecord[],
): Promise<RecordUpdate[]> {
  const latest = new Map<string, SharedRecord>();
  for (const batch of inBatches(localRecords)) {
    const ids = batch.map(({ record }) => record.id);
    const versions = server?.selectFrom('records').selectAll().where(sql<boolean>`id = any(${ids})`).orderBy('version');
    for (const record of (await versions?.execute()) ?? []) latest.set(record.id, record);
  }
  return localRecords.flatMap((local) => {
    const held = latest.get(local.record.id) ?? null;
    const record = nextVersion(local, held);
    return record ? { record, held } : [];
  });
}
