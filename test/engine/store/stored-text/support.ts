import fs from 'node:fs';
import { compressJson, decompressJson } from '../../../../src/engine/store/compress-json.ts';
import { openSqlite } from '../../../../src/engine/store/sqlite.ts';
import type { Store } from '../../../../src/engine/store/store.ts';
import { listStateFiles } from '../../../../src/engine/store/stored-text/state-files.ts';
import type { Home } from '../../../support/home.ts';

export const columnsOf = (store: Store, table: string) =>
  store.statement<{ name: string; type: string }>('select name, type from pragma_table_info(?)').all(table);

/** Adds a row with these values, and fills the other columns. */
export function plant(store: Store, table: string, values: Record<string, unknown>) {
  const columns = columnsOf(store, table);
  const row = columns.map(({ name, type }) => values[name] ?? (type === 'BLOB' ? compressJson({}) : 1));
  store.statement(`insert into ${table} values (${columns.map(() => '?')})`).run(...row);
}

function readCell(cell: unknown): string {
  try {
    return Buffer.isBuffer(cell) ? JSON.stringify(decompressJson(cell)) : String(cell);
  } catch {
    return String(cell);
  }
}

function findInDatabase(file: string, marker: string): string[] {
  const db = openSqlite(file, {});
  const tables = db.prepare(`select name from sqlite_schema where type = 'table'`).pluck().all();
  const found = tables.flatMap((table) =>
    (db.prepare(`select * from ${table}`).all() as object[]).flatMap((row) =>
      Object.entries(row).flatMap(([column, cell]) => (readCell(cell).includes(marker) ? `${table}.${column}` : [])),
    ),
  );
  db.close();
  return [...new Set(found)];
}

/** Every column and file in the state folder that holds a text. It looks everywhere, and not by the list of places. */
export function findMarker({ paths }: Home, marker: string): string[] {
  return listStateFiles(paths.state).flatMap((name) => {
    const file = `${paths.state}/${name}`;
    if (name === 'history.db') return findInDatabase(file, marker);
    if (name.endsWith('.bak')) return findInDatabase(file, marker).map((column) => `backup ${column}`);
    return !name.startsWith('history.db-') && fs.readFileSync(file).includes(marker) ? name : [];
  });
}
