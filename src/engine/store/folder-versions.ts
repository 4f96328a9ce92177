import type { FolderVersion } from '../../core/domain/folder-version.ts';
import { compressJson, decompressJson } from './compress-json.ts';
import type { Store } from './store.ts';

export interface StoredFolderVersion extends FolderVersion {
  readonly row: number;
  readonly skill: string;
  /** The project's folder or the plugin's id, which tells namesakes apart. */
  readonly owner: string;
  /** The files' sizes and times when it was last seen. With the same mark, nothing has to be read. */
  readonly mark: string;
  /** It was certainly in place at this time, so no later edit can be dated before it. */
  readonly heldAt: number;
}

/** A file's text, redacted, and how to write it again. */
export interface KeptFile {
  readonly text: string;
  readonly encoding: 'utf-8' | 'utf-16le' | 'utf-16be';
  readonly bom: boolean;
}

const LISTED = '(select value from json_each(?))';

function selectVersions(store: Store, condition: string, ...values: unknown[]): StoredFolderVersion[] {
  const sql = `select rowid as row, skill, owner, id, since, held_at as heldAt, mark, files from folder_versions
    where ${condition} order by rowid`;
  return store
    .statement<Omit<StoredFolderVersion, 'files'> & { files: Buffer }>(sql)
    .all(...values)
    .map((row) => ({ ...row, files: decompressJson(row.files) }));
}

/** Of every skill that has one of these names and, if they are given, one of these owners. Oldest first. */
export function listStoredFolderVersions(
  store: Store,
  names: readonly string[],
  owners?: readonly string[],
): StoredFolderVersion[] {
  if (!owners) return selectVersions(store, `skill in ${LISTED}`, JSON.stringify(names));
  return selectVersions(
    store,
    `skill in ${LISTED} and owner in ${LISTED}`,
    JSON.stringify(names),
    JSON.stringify(owners),
  );
}

/** One row for each id, however many clones of a project have had it. */
export function listDistinctFolderVersions(store: Store, skill: string): StoredFolderVersion[] {
  return selectVersions(store, 'rowid in (select min(rowid) from folder_versions where skill = ? group by id)', skill);
}

export function findLatestFolderVersion(
  store: Store,
  skill: string,
  owners: readonly string[],
): StoredFolderVersion | undefined {
  const latest = `rowid = (select max(rowid) from folder_versions where skill = ? and owner in ${LISTED})`;
  return selectVersions(store, latest, skill, JSON.stringify(owners))[0];
}

export function listFolderOwners(store: Store, skill: string): string[] {
  return store.statement<string>('select distinct owner from folder_versions where skill = ?').pluck().all(skill);
}

export function loadLatestFolderMark(store: Store, skill: string, owner: string): string | undefined {
  const sql = 'select mark from folder_versions where skill = ? and owner = ? order by rowid desc limit 1';
  return store.statement<string>(sql).pluck().get(skill, owner);
}

export function saveFolderVersion(store: Store, version: Omit<StoredFolderVersion, 'row'>): void {
  const { skill, owner, id, since, heldAt, mark, files } = version;
  store
    .statement('insert into folder_versions values (?, ?, ?, ?, ?, ?, ?)')
    .run(skill, owner, id, since, heldAt, mark, compressJson(files));
}

export function saveFolderMark(store: Store, row: number, mark: string, heldAt: number): void {
  store.statement('update folder_versions set mark = ?, held_at = ? where rowid = ?').run(mark, heldAt, row);
}

export function loadKeptFile(store: Store, digest: string): KeptFile | null {
  const content = store.statement<Buffer>('select content from folder_files where digest = ?').pluck().get(digest);
  return content ? decompressJson<KeptFile>(content) : null;
}

export function hasKeptFile(store: Store, digest: string): boolean {
  return store.statement('select 1 from folder_files where digest = ?').get(digest) !== undefined;
}

/** `owner` and `skill` hold it until `releaseKeptFiles` says when they stopped. `file` is null if it is stored already. */
export function keepFile(store: Store, skill: string, owner: string, digest: string, file: KeptFile | null): void {
  if (file) store.statement('insert or ignore into folder_files values (?, ?)').run(digest, compressJson(file));
  store.statement('insert or replace into folder_file_uses values (?, ?, ?, null)').run(skill, owner, digest);
}

function deleteUnusedFiles(store: Store): void {
  store.statement('delete from folder_files where digest not in (select digest from folder_file_uses)').run();
}

/** Notes that a skill's files have been replaced, but for `current`, and drops all but the latest `limit` replaced ones. */
export function releaseKeptFiles(
  store: Store,
  { skill, owner }: Pick<StoredFolderVersion, 'skill' | 'owner'>,
  current: readonly string[],
  { now, limit }: { readonly now: number; readonly limit: number },
): void {
  const own = 'skill = @skill and owner = @owner';
  const values = { skill, owner, now, limit, current: JSON.stringify(current) };
  store
    .statement(`update folder_file_uses set replaced_at = @now
      where ${own} and replaced_at is null and digest not in (select value from json_each(@current))`)
    .run(values);
  const dropped = store
    .statement(`delete from folder_file_uses where ${own} and digest in (select digest from folder_file_uses
      where ${own} and replaced_at is not null order by replaced_at desc limit -1 offset @limit)`)
    .run(values);
  if (dropped.changes > 0) deleteUnusedFiles(store);
}

/** Erases the copies of files that were replaced before this time. Their names and digests stay. */
export function eraseFilesReplacedBefore(store: Store, cutoff: number): void {
  if (!store.statement('select 1 from folder_file_uses where replaced_at < ?').get(cutoff)) return;
  store.write(() => {
    store.statement('delete from folder_file_uses where replaced_at < ?').run(cutoff);
    deleteUnusedFiles(store);
  });
}

/** The time of the latest run of a skill before `until`, or null. */
export function findLastRunTime(store: Store, skill: string, until: number): number | null {
  const sql = `select max(at) from attempts where status = 'loaded' and skill = ? and at < ?`;
  return store.statement<number | null>(sql).pluck().get(skill, until) ?? null;
}
