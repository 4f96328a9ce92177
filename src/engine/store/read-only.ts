import fs from 'node:fs';
import path from 'node:path';
import { migrate } from './migrate.ts';
import { MIGRATIONS } from './schema/migrations.ts';
import { openSqlite } from './sqlite.ts';
import { explainStoreError, type Store, toStore } from './store.ts';

/** The two bytes of SQLite's header that say whether a database has a write-ahead log, which one in memory cannot. */
const JOURNAL_BYTES = [18, 19];

function canWrite(place: string): boolean {
  try {
    fs.accessSync(place, fs.constants.W_OK);
    return true;
  } catch {
    return !fs.existsSync(place);
  }
}

/** Whether the database is there, and it, its side files or its folder cannot be written. */
export function isDatabaseReadOnly(file: string): boolean {
  return fs.existsSync(file) && ![path.dirname(file), file, `${file}-wal`, `${file}-shm`].every(canWrite);
}

/** SQLite cannot open the file without creating its log, but with no log the file alone is the whole database. */
function readImage(file: string): Buffer {
  if (!fs.statSync(`${file}-wal`, { throwIfNoEntry: false })?.size) return fs.readFileSync(file);
  const db = openSqlite(file, { readonly: true });
  try {
    return db.serialize();
  } finally {
    db.close();
  }
}

/** A copy in memory, so that the caches which reading fills need no second way of working. Nothing is saved. */
export function openStoreInMemory(file: string): Store {
  try {
    const image = readImage(file);
    for (const index of JOURNAL_BYTES) image[index] = 1;
    const db = openSqlite(image, {});
    migrate(db, MIGRATIONS);
    return toStore(db, file);
  } catch (error) {
    throw explainStoreError(error, file);
  }
}
