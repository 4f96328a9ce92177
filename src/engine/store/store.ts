import fs from 'node:fs';
import path from 'node:path';
import type { RunResult, Statement } from 'better-sqlite3';
import type { Compilable } from 'kysely';
import { getOrCreate } from '../../core/base/maps.ts';
import { errorCode, errorMessage, UserError, withUserError } from '../../core/base/user-error.ts';
import { migrate, readDatabaseFormat } from './migrate.ts';
import { MIGRATIONS } from './schema/migrations.ts';
import { openSqlite, type SqliteConnection } from './sqlite.ts';

const LOCK_WAIT_MS = 60_000;

export interface Store {
  readonly file: string;
  all<Row>(built: Compilable<Row>): Row[];
  first<Row>(built: Compilable<Row>): Row | undefined;
  /** Returns how many rows changed. */
  run(built: Compilable): number;
  /** A cached prepared statement, for SQL that runs once per record, where building the query would cost more than running it. */
  statement<Row = never>(sql: string): Statement<unknown[], Row>;
  /** Runs `work` holding the write lock: all of it is stored, or none. Calls may nest. */
  write<T>(work: () => T): T;
  close(): void;
}

/** Turns an SQLite failure into an error for the user. Other errors are returned unchanged. */
export function explainStoreError(error: unknown, file: string): unknown {
  const code = errorCode(error) ?? '';
  if (!code.startsWith('SQLITE_')) return error;
  if (/CORRUPT|NOTADB/.test(code)) {
    return new UserError(
      `${file} is damaged (${errorMessage(error)}). It has not been replaced.`,
      'Restore it from a backup, or salvage it with the .recover command of sqlite3. If you move it away, ' +
        'skill-health starts again from the transcripts that Claude Code still has.',
    );
  }
  if (/BUSY|LOCKED/.test(code)) {
    return new UserError(
      `${file} is locked by another program.`,
      'Close that program or let it finish, and try again.',
    );
  }
  if (/FULL|IOERR|READONLY|CANTOPEN|PERM/.test(code)) {
    return new UserError(
      `Cannot write ${file}: ${errorMessage(error)}.`,
      'Check that the disk has room and that the folder is yours, and try again. Nothing stored has been lost.',
    );
  }
  return error;
}

/** Switching to the write-ahead log does not wait for a lock as other statements do. */
function useWriteAheadLog(db: SqliteConnection): void {
  for (const giveUpAt = Date.now() + LOCK_WAIT_MS; ; ) {
    try {
      db.pragma('journal_mode = wal');
      return;
    } catch (error) {
      if (!errorCode(error)?.startsWith('SQLITE_BUSY') || Date.now() > giveUpAt) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    }
  }
}

function createPrivately(file: string): void {
  // Closing any descriptor of a file drops this process's locks on it, so an existing one is left alone.
  if (fs.existsSync(file)) return;
  withUserError(`Cannot create ${file}:`, 'Set SKILL_HEALTH_HOME to a folder that you can write to.', () => {
    fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    // SQLite gives its side files the mode of this one.
    fs.closeSync(fs.openSync(file, 'a', 0o600));
  });
}

function open(file: string): SqliteConnection {
  createPrivately(file);
  const db = openSqlite(file, { timeout: LOCK_WAIT_MS });
  try {
    readDatabaseFormat(db, MIGRATIONS.length);
    useWriteAheadLog(db);
    db.pragma('synchronous = normal');
    // Each checkpoint waits for the disk twice, and an import would make hundreds.
    db.pragma('wal_autocheckpoint = 8000');
    db.pragma('cache_size = -32000');
    db.pragma('secure_delete = on');
    migrate(db, MIGRATIONS);
    return db;
  } catch (error) {
    db.close();
    throw explainStoreError(error, file);
  }
}

export function openStore(file: string): Store {
  return toStore(open(file), file);
}

export function toStore(db: SqliteConnection, file: string): Store {
  const statements = new Map<string, Statement>();
  const statement = <Row>(sql: string): Statement<unknown[], Row> =>
    getOrCreate(statements, sql, () => db.prepare(sql)) as Statement<unknown[], Row>;
  const execute = <Result>(method: 'all' | 'get' | 'run', built: Compilable): Result => {
    const { sql, parameters } = built.compile();
    return statement(sql)[method](parameters) as Result;
  };
  return {
    file,
    statement,
    all: (built) => execute('all', built),
    first: (built) => execute('get', built),
    run: (built) => execute<RunResult>('run', built).changes,
    write: (work) => db.transaction(work).immediate(),
    close: () => db.close(),
  };
}

/** Reads every page, and throws what `explainStoreError` makes of a damaged database. */
export function checkDatabaseIntegrity(store: Store): void {
  const [first = 'ok'] = store.statement<string>('pragma integrity_check(1)').pluck().all();
  if (first === 'ok') return;
  const cause = first.split('\n').at(-1);
  throw explainStoreError(Object.assign(new Error(cause), { code: 'SQLITE_CORRUPT' }), store.file);
}
