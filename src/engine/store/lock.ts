import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode } from '../../core/base/user-error.ts';
import { openSqlite } from './sqlite.ts';
import { explainStoreError } from './store.ts';

/** Long enough to outlast another process that only looks whether the lock is held. */
const WAIT_MS = 200;

/**
 * Takes a lock and returns the function that releases it, or null when it is held. It is SQLite's lock on an empty
 * file, which the system drops when the process dies, so there is no stale lock and no process id to be reused.
 */
export function tryLock(file: string): (() => void) | null {
  let db: ReturnType<typeof openSqlite> | undefined;
  try {
    db = openSqlite(file, { timeout: WAIT_MS });
    db.pragma('journal_mode = memory');
    db.exec('begin immediate');
    return () => void db?.close();
  } catch (error) {
    db?.close();
    if (errorCode(error)?.startsWith('SQLITE_BUSY')) return null;
    throw explainStoreError(error, file);
  }
}

/** Runs `work` holding a lock, once whoever has it is done. */
export async function withLock<T>(file: string, work: () => Promise<T>, onWait: () => void = () => {}): Promise<T> {
  let release = tryLock(file);
  for (; release === null; release = tryLock(file)) {
    onWait();
    await sleep(WAIT_MS);
  }
  try {
    return await work();
  } finally {
    release();
  }
}
