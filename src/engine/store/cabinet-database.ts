import fs from 'node:fs';
import { errorCode, errorMessage, UserError } from '../../core/base/user-error.ts';
import { openSqlite, type SqliteConnection } from './sqlite.ts';

export type TriageRow = Readonly<Record<'member' | 'title' | 'file' | 'verdict', unknown>>;

const MOST_BYTES_IN_MEMORY = 128 * 1024 * 1024;
/** Two bytes of SQLite's header: 2 for a write-ahead log, 1 for none. */
const LOG_FLAGS = 18;

/** Even a read-only connection leaves side files by a closed write-ahead database, so that kind is read from a copy. */
function openUntouched(file: string): SqliteConnection {
  const isClosed = !fs.existsSync(`${file}-wal`) && fs.statSync(file).size <= MOST_BYTES_IN_MEMORY;
  const bytes = isClosed ? fs.readFileSync(file) : null;
  const source = bytes?.[LOG_FLAGS] === 2 ? bytes.fill(1, LOG_FLAGS, LOG_FLAGS + 2) : file;
  return openSqlite(source, { readonly: true, timeout: 2000 });
}

/** The findings in a cabinet's pib.db, oldest first. The file is never changed. */
export function readTriageDatabase(file: string): TriageRow[] {
  const unreadable = (cause: string): UserError =>
    new UserError(`Cannot read ${file}: ${cause}.`, "Set PIB_DB_PATH to the cabinet's database.");
  let db: SqliteConnection | undefined;
  try {
    if (!fs.statSync(file).isFile()) throw unreadable('it is not a plain file');
    db = openUntouched(fs.realpathSync(file));
    const columns = db.prepare("select lower(name) from pragma_table_info('audit_findings')").pluck().all();
    if (columns.length === 0) return [];
    const members = ['cabinet_member', 'perspective'].filter((name) => columns.includes(name));
    const sql = `select coalesce(${members[0] ?? 'cabinet_member'}, ${members[1] ?? 'null'}) as member, title,
      ${columns.includes('file') ? 'file' : 'null'} as file, triage_status as verdict from audit_findings order by rowid`;
    return db.prepare<[], TriageRow>(sql).all();
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
    throw unreadable(errorMessage(error));
  } finally {
    db?.close();
  }
}
