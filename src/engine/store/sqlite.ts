import { createRequire } from 'node:module';
import type Sqlite from 'better-sqlite3';
import { errorMessage, UserError } from '../../core/base/user-error.ts';

export type SqliteConnection = Sqlite.Database;

/** Version 13 crashes Node 20, and version 12 needs an install script that newer npm blocks. */
const PACKAGE = Number.parseInt(process.versions.node, 10) >= 22 ? 'better-sqlite3' : 'better-sqlite3-12';

export function openSqlite(file: string | Buffer, options: Sqlite.Options): SqliteConnection {
  try {
    const Database: typeof Sqlite = createRequire(import.meta.filename)(PACKAGE);
    return new Database(file, options);
  } catch (error) {
    const cause = errorMessage(error);
    if (!/Cannot find module|bindings file|NODE_MODULE_VERSION|\.node\b/.test(cause)) throw error;
    throw new UserError(
      `The SQLite module ${PACKAGE} is missing, or was built for another Node than ${process.version}.`,
      'Install skill-health again with the Node that you run it with. On Node 20, npm must be allowed to run install ' +
        'scripts, and without a prebuilt binary it needs python3, make and a C++ compiler. Your history is untouched.',
    );
  }
}
