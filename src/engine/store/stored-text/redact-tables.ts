import { parseJson } from '../../../core/base/json.ts';
import type { Redact } from '../../../core/redact/redact.ts';
import { compressJson, decompressJson } from '../compress-json.ts';
import type { Store } from '../store.ts';
import { isRedacted, TABLE_PLACES, type TablePlace, type TextColumn } from './places.ts';
import { redactStoredJson } from './redact-json.ts';

/** The database, or a backup of it in an older format. */
type Database = Pick<Store, 'statement' | 'write'>;
type Cell = string | Buffer;

/** Few enough that other commands never wait long for the write lock. */
const ROWS_PER_WRITE = 500;
const PLACES: readonly (readonly [string, TablePlace | null])[] = Object.entries(TABLE_PLACES);

/** A damaged row is reported by the command that needs it, and must not stop every other. */
function unpack(cell: Buffer): unknown {
  try {
    return decompressJson(cell);
  } catch {
    return null;
  }
}

function redactCell(cell: Cell, { format, field }: TextColumn, redact: Redact): Cell {
  if (format === 'plain') return redact(String(cell));
  const clean = redactStoredJson(typeof cell === 'string' ? parseJson(cell) : unpack(cell), redact, field);
  if (clean === undefined) return cell;
  return format === 'packed' ? compressJson(clean) : JSON.stringify(clean);
}

function redactColumn(database: Database, table: string, name: string, column: TextColumn, redact: Redact): void {
  const columns = database
    .statement<{ name: string; pk: number }>('select name, pk from pragma_table_info(?)')
    .all(table);
  if (!columns.some((each) => each.name === name)) return;
  const primary = columns.filter(({ pk }) => pk > 0).map((each) => each.name);
  const keys = primary.length > 0 ? primary : ['rowid'];
  const isRow = keys.map((key) => `${key} = ?`).join(' and ');
  const rows = database
    .statement<unknown[]>(`select ${keys.join(', ')} from ${table} where ${name} is not null`)
    .raw()
    .all();
  const read = database.statement<Cell | null>(`select ${name} as cell from ${table} where ${isRow}`).pluck();
  const update = database.statement(`update ${table} set ${name} = ? where ${isRow}`);
  for (let from = 0; from < rows.length; from += ROWS_PER_WRITE) {
    // Reading under the lock keeps this from putting back what another command has just erased.
    database.write(() => {
      for (const row of rows.slice(from, from + ROWS_PER_WRITE)) {
        const cell = read.get(...row);
        const clean = cell && redactCell(cell, column, redact);
        if (clean !== cell) update.run(clean, ...row);
      }
    });
  }
}

export function redactTables(database: Database, redact: Redact): void {
  for (const [table, place] of PLACES) {
    const columns = Object.entries(isRedacted(place?.holds) ? (place?.text ?? {}) : {});
    for (const [name, column] of columns) if (column) redactColumn(database, table, name, column, redact);
  }
}

/** A cache may hold a secret that was cut off from its name. Filling it again also stores each installed skill afresh. */
export function emptyTextCaches(store: Store): void {
  for (const [table, place] of PLACES) if (place?.isCache) store.statement(`delete from ${table}`).run();
}
