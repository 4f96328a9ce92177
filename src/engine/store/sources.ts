import { readMeta, writeMeta } from './meta.ts';
import type { Store } from './store.ts';

/** Raise it when a parser keeps more or reads differently. The transcripts that are still on disk are then read again. */
export const READER_VERSION = 2;

/** How far a file has been read. */
export interface SourceRow {
  readonly path: string;
  readonly mark: number;
  readonly offset: number;
  readonly fingerprint: string;
  readonly unreadable: number;
  /** Null where reading needs none, or starts again from the top. */
  readonly state: string | null;
  readonly seen: Uint8Array | null;
}

/** The `mark` of a sub-agent's file that must be read again, because an execution turned out to include it. */
export const READ_AGAIN = -1;
/** The `mark` of a file that has unread bytes after its offset. */
export const PARTLY_READ = 0;

/**
 * Marks every file as unread. The marks are stored, so a kill only leaves the rest for later. A transcript with no
 * state is read from its start, while the telemetry needs none and goes on from its offset.
 */
export function flagAllSources(store: Store): void {
  store.statement('update sources set mark = ? where mark <> ?').run(PARTLY_READ, READ_AGAIN);
  store.statement('delete from source_states').run();
}

/** Once for each new reader, has every file read again. */
export function flagSourcesOfOlderReader(store: Store): void {
  const isCurrent = (): boolean => Number(readMeta(store, 'reader')) >= READER_VERSION;
  if (isCurrent()) return;
  store.write(() => {
    if (isCurrent()) return;
    flagAllSources(store);
    writeMeta(store, 'reader', String(READER_VERSION));
  });
}

/** The `mark` of every file: a hash of its path, size and time. Reading these is far quicker than reading the paths. */
export function listSourceMarks(store: Store): Set<number> {
  return new Set(
    JSON.parse(store.statement<string>('select json_group_array(mark) from sources').pluck().get() ?? '[]'),
  );
}

export function listSourcePaths(store: Store, marks: readonly number[]): string[] {
  return store
    .statement<string>('select path from sources where mark in (select value from json_each(?))')
    .pluck()
    .all(JSON.stringify(marks));
}

export function findSource(store: Store, path: string): SourceRow | null {
  return (
    store.statement<SourceRow>('select * from sources left join source_states using (path) where path = ?').get(path) ??
    null
  );
}

export function saveSource(store: Store, source: SourceRow, unclaimed: readonly string[] = []): void {
  const { path, mark, offset, fingerprint, unreadable, state, seen } = source;
  store
    .statement('insert or replace into sources values (?, ?, ?, ?, ?)')
    .run(path, mark, offset, fingerprint, unreadable);
  if (state === null) store.statement('delete from source_states where path = ?').run(path);
  else store.statement('insert or replace into source_states values (?, ?, ?)').run(path, state, seen);
  store.statement('delete from unclaimed where path = ?').run(path);
  for (const link of unclaimed) store.statement('insert or ignore into unclaimed values (?, ?)').run(link, path);
}

/** Forgets where these files had been read to. What came from them stays. */
export function dropSources(store: Store, paths: readonly string[]): void {
  for (const table of ['sources', 'source_states', 'unclaimed']) {
    store.statement(`delete from ${table} where path in (select value from json_each(?))`).run(JSON.stringify(paths));
  }
}

/**
 * For a forgotten project's transcript, whose path spells the project's. Its mark alone keeps it from being read again,
 * and once the file changes the row is dropped, like that of a file that is gone.
 */
export function saveSourceWithoutPath(store: Store, { path, mark }: SourceRow): void {
  dropSources(store, [path]);
  store.statement(`insert or replace into sources values (?, ?, 0, '', 0)`).run(`forgotten ${mark}`, mark);
}

export function isSubagentLinked(store: Store, link: string): boolean {
  return store.statement('select 1 from links where link = ? and wanted = 1').get(link) !== undefined;
}

/** Flags for reading the sub-agents' files that a stored turn now links to, and returns their paths. */
export function flagLinkedSubagentFiles(store: Store): string[] {
  const claimed = store
    .statement<string>(
      'select distinct path from unclaimed u where exists (select 1 from links where link = u.link and wanted = 1)',
    )
    .pluck()
    .all();
  for (const path of claimed) {
    store.statement('update sources set mark = ? where path = ?').run(READ_AGAIN, path);
    store.statement('delete from source_states where path = ?').run(path);
    store.statement('delete from unclaimed where path = ?').run(path);
  }
  return claimed;
}

/** The files that hold lines which could not be read, worst first. */
export function listUnreadableSources(store: Store): { path: string; lines: number }[] {
  return store
    .statement<{ path: string; lines: number }>(
      'select path, unreadable as lines from sources where unreadable > 0 order by unreadable desc, path',
    )
    .all();
}
