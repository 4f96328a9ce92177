import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../../core/base/user-error.ts';
import { isProcessAlive } from '../../core/system/pid.ts';
import type { SqliteConnection } from './sqlite.ts';

/** Marks the file as ours ("SkHl"). */
const APPLICATION_ID = 0x536b486c;

interface DatabaseIdentity {
  readonly format: number;
  readonly application: number;
  readonly objects: number;
}

/** The database's format, once it is known to be ours and no newer than we are. */
export function readDatabaseFormat(db: SqliteConnection, newest: number): number {
  // One statement, so that the three are from the same moment while another process creates the tables.
  const { format, application, objects } = db
    .prepare(
      `select (select user_version from pragma_user_version) as format,
              (select application_id from pragma_application_id) as application,
              (select count(*) from sqlite_schema) as objects`,
    )
    .get() as DatabaseIdentity;
  if (format > newest) {
    throw new UserError(
      `${db.name} was written by a newer skill-health (format ${format}; this one reads up to ${newest}).`,
      'Upgrade skill-health. The database has not been changed.',
    );
  }
  if (objects > 0 && application !== APPLICATION_ID) {
    throw new UserError(
      `${db.name} is a database of some other program.`,
      'Move it away, or set SKILL_HEALTH_HOME to another folder. It has not been changed.',
    );
  }
  return format;
}

/** A backup that was killed leaves a copy of the history that nothing else would erase. */
function removeAbandonedDrafts(database: string): void {
  const folder = path.dirname(database);
  for (const name of fs.readdirSync(folder)) {
    const [, base, pid] = /^(.+)\.(\d+)\.tmp(?:-journal)?$/.exec(name) ?? [];
    if (base === path.basename(database) && !isProcessAlive(Number(pid)))
      fs.rmSync(path.join(folder, name), { force: true });
  }
}

function backUp(db: SqliteConnection, format: number): void {
  removeAbandonedDrafts(db.name);
  const draft = `${db.name}.${process.pid}.tmp`;
  fs.writeFileSync(draft, '', { mode: 0o600 });
  try {
    db.prepare('vacuum into ?').run(draft);
    // Another process may have migrated meanwhile, and then this copy is not of the old format.
    if (db.pragma('user_version', { simple: true }) === format) fs.renameSync(draft, `${db.name}.format-${format}.bak`);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/** Brings the database to the newest format, all or nothing, after a backup. Safe from many processes at once. */
export function migrate(db: SqliteConnection, migrations: readonly string[]): void {
  const format = readDatabaseFormat(db, migrations.length);
  if (format === migrations.length) return;
  if (format > 0 && !db.memory) backUp(db, format);
  db.transaction(() => {
    for (const step of migrations.slice(readDatabaseFormat(db, migrations.length))) db.exec(step);
    db.pragma(`application_id = ${APPLICATION_ID}`);
    db.pragma(`user_version = ${migrations.length}`);
  }).immediate();
}
