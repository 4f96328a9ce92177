import fs from 'node:fs';
import path from 'node:path';
import { isMap, isSeq, parseDocument } from 'yaml';
import { errorMessage } from '../../../core/base/user-error.ts';
import { encodeText, readDecodedText } from '../../../core/system/read-text.ts';
import { writePrivateFile } from '../../../core/system/write-file.ts';
import { openSqlite, type SqliteConnection } from '../sqlite.ts';
import { type Store, toStore } from '../store.ts';
import { PLACES_WITH_TEXT } from './erase-rows.ts';
import { type FilePlace, findFilePlace } from './places.ts';
import { listStateFiles } from './state-files.ts';

/** A task that was drafted from a run has this id, with the run's short id in it. */
const DRAFTED_TASK_ID = /^run-([\da-f]{8})/;

function listFiles(state: string, isWanted: (place: FilePlace) => boolean): (FilePlace & { file: string })[] {
  return listStateFiles(state).flatMap((name) => {
    const place = findFilePlace(name);
    return place && isWanted(place) ? { ...place, file: path.join(state, name) } : [];
  });
}

function tryEach(files: readonly { file: string }[], work: (file: string) => void): string[] {
  return files.flatMap(({ file }) => {
    try {
      work(file);
      return [];
    } catch (error) {
      return `${file} may still hold erased text, so delete it if you do not need it: ${errorMessage(error)}`;
    }
  });
}

/** Gives an older format the tables and columns that erasing looks at, empty. Returns the function that removes them. */
function addStandIns(db: SqliteConnection, current: Store): () => void {
  const listColumns = (table: string): unknown[] =>
    db.prepare('select name from pragma_table_info(?)').pluck().all(table);
  const tables = current.statement<[string, string]>(`select name, sql from sqlite_schema where type = 'table'`).raw();
  for (const [name, sql] of tables.all())
    if (listColumns(name).length === 0) db.exec(sql.replace(/^create table/i, 'create temp table'));
  const missing = PLACES_WITH_TEXT.flatMap(({ table, text = {}, at, run, turn, skill, paths = [] }) =>
    [...new Set([...Object.keys(text), at, run, turn, skill, ...paths])]
      .filter((column) => column !== undefined && !listColumns(table).includes(column))
      .map((column) => ({ table, column })),
  );
  for (const { table, column } of missing) db.exec(`alter table ${table} add column ${column}`);
  return () => {
    for (const { table, column } of missing) db.exec(`alter table ${table} drop column ${column}`);
  };
}

/** Runs an erasure on each backup of the database as well. Returns a message for each that could not be changed. */
export function eraseInBackups(store: Store, erase: (backup: Store) => void): string[] {
  const backups = listFiles(path.dirname(store.file), ({ erased }) => erased === 'by row');
  return tryEach(backups, (file) => {
    const db = openSqlite(file, { timeout: 60_000 });
    try {
      db.pragma('secure_delete = on');
      db.transaction(() => {
        const removeStandIns = addStandIns(db, store);
        erase(toStore(db, file));
        removeStandIns();
      }).immediate();
    } finally {
      db.close();
    }
  });
}

function eraseTasksInFile(file: string, isErased: (shortRunId: string) => boolean, keepConfirmed: boolean): void {
  const saved = readDecodedText(file);
  if (!saved || ![...saved.text.matchAll(/run-([\da-f]{8})/g)].some(([, id = '']) => isErased(id))) return;
  const document = parseDocument(saved.text.replace(/\r\n?/g, '\n'));
  const tasks = document.get('tasks');
  if (document.errors.length > 0 || !isSeq(tasks)) throw new Error('it is not a valid file of tasks');
  const before = document.toString({ lineWidth: 0 });
  tasks.items = tasks.items.filter((task, index) => {
    if (!isMap(task)) return true;
    const id = DRAFTED_TASK_ID.exec(String(task.get('id')).trim())?.[1];
    if (id === undefined || !isErased(id)) return true;
    // The notes above a task quote the user, and those above the first are read as the list's.
    task.commentBefore = null;
    if (index === 0) tasks.commentBefore = null;
    return keepConfirmed && task.get('confirmed') === true;
  });
  const after = document.toString({ lineWidth: 0 });
  // A suite with nothing in it could not be read again.
  if (tasks.items.length === 0 && Object.keys(document.toJS()).length === 1) fs.rmSync(file, { force: true });
  else if (after !== before) writePrivateFile(file, encodeText(after, saved));
}

/** Removes the tasks that were drafted from erased runs. Returns a message for each file that could not be changed. */
export function eraseDraftedTasks(
  state: string,
  isErased: (shortRunId: string) => boolean,
  { keepConfirmed }: { readonly keepConfirmed: boolean },
): string[] {
  const files = listFiles(state, ({ erased }) => erased === 'by task');
  return tryEach(files, (file) => eraseTasksInFile(file, isErased, keepConfirmed));
}

/** Deletes the files that pass the test, and those with the same name in another format. Returns their paths. */
export function deleteReports(state: string, holdsErased: (text: string, place: FilePlace) => boolean): string[] {
  const files = listFiles(state, ({ holds, erased }) => (erased ? erased !== 'by row' : holds === 'history'));
  const stemOf = (file: string): string => file.slice(0, file.length - path.extname(file).length);
  const holding = files.filter((place) =>
    holdsErased(readDecodedText(place.file, Number.POSITIVE_INFINITY)?.text ?? '', place),
  );
  const stems = new Set(holding.map(({ file }) => stemOf(file)));
  const others = files.filter((place) => !holding.includes(place) && stems.has(stemOf(place.file)));
  // The others go first, because after a kill nothing would lead to them.
  const deleted = [...others, ...holding].map(({ file }) => file);
  for (const file of deleted) fs.rmSync(file, { force: true });
  return deleted.sort();
}
