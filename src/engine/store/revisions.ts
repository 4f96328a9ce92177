import { toBodyRevision } from '../../core/domain/folder-version.ts';
import type { Revision } from '../../core/domain/revision.ts';
import { compressJson, decompressJson, decompressSharedJson } from './compress-json.ts';
import type { Tables } from './schema/tables.ts';
import type { Store } from './store.ts';

/** A skill's text as one run received it, with the arguments that had been put into it. */
export interface RevisionSample {
  readonly text: string;
  readonly args: string;
}

export interface StoredRevision extends Revision {
  /** The text below the frontmatter. */
  readonly body: string;
  readonly sample: RevisionSample | null;
}

function toRevision(row: Tables['revisions']): StoredRevision {
  return {
    skill: row.skill,
    id: row.id,
    // An import compares bodies only.
    get text() {
      return decompressSharedJson<string>(row.text);
    },
    body: decompressSharedJson<string>(row.body),
    sample: row.sample && decompressJson<RevisionSample>(row.sample),
    inferred: row.sample !== null,
    firstSeenAt: row.first_seen_at,
  };
}

/** Oldest first: every revision seen on disk, and the latest `inferred` of the others. */
export function listRevisions(
  store: Store,
  skill: string,
  inferred: number = Number.MAX_SAFE_INTEGER,
): StoredRevision[] {
  const sql = `select * from revisions where skill = @skill and (sample is null or id in (
      select id from revisions where skill = @skill and sample is not null order by first_seen_at desc limit @inferred))
    order by first_seen_at, id`;
  return store.statement<Tables['revisions']>(sql).all({ skill, inferred }).map(toRevision);
}

export function loadRevision(store: Store, skill: string, id: string): StoredRevision | null {
  const row = store.statement<Tables['revisions']>('select * from revisions where skill = ? and id = ?').get(skill, id);
  return row ? toRevision(row) : null;
}

/** Of every skill that has one of these names, oldest first. */
export function listRevisionTimes(store: Store, names: readonly string[]): Pick<Revision, 'id' | 'firstSeenAt'>[] {
  const sql = `select id, first_seen_at as firstSeenAt from revisions
    where skill in (select value from json_each(?)) order by first_seen_at, id`;
  return store.statement<Pick<Revision, 'id' | 'firstSeenAt'>>(sql).all(JSON.stringify(names));
}

export function loadRevisionBody(store: Store, skill: string, id: string): string | null {
  const body = store
    .statement<Buffer>('select body from revisions where skill = ? and id = ?')
    .pluck()
    .get(skill, toBodyRevision(id));
  return body ? decompressSharedJson<string>(body) : null;
}

/** A text read from disk replaces an inferred one, or one with the same body and an older frontmatter. */
export function saveRevision(store: Store, revision: Omit<StoredRevision, 'inferred'>): void {
  const { skill, id, firstSeenAt, text, body, sample } = revision;
  store
    .statement(
      `insert into revisions (skill, id, first_seen_at, text, body, sample) values (?, ?, ?, ?, ?, ?)
       on conflict (skill, id) do update set text = excluded.text, body = excluded.body, sample = null
       where excluded.sample is null`,
    )
    .run(skill, id, firstSeenAt, compressJson(text), compressJson(body), sample && compressJson(sample));
}

/** Changes whenever a revision is added or removed. */
export function revisionsVersion(store: Store): string {
  return (
    store.statement<string>(`select count(*) || ' ' || coalesce(max(rowid), 0) from revisions`).pluck().get() ?? ''
  );
}

/** Texts that were seen on disk and replaced before they ran. One that some installed copy still has is left out. */
export function listUnusedRevisions(store: Store, names: readonly string[]): Pick<Revision, 'id' | 'firstSeenAt'>[] {
  const sql = `select id, first_seen_at as firstSeenAt from revisions r where skill in (select value from json_each(?))
    and not exists (select 1 from attempts where status = 'loaded' and skill = r.skill and revision = r.id)
    and not exists (select 1 from skill_files where fields ->> 'revision' = r.id)`;
  return store.statement<Pick<Revision, 'id' | 'firstSeenAt'>>(sql).all(JSON.stringify(names));
}

/** The names that a skill's revision is stored under: its own, or else, after a rename, any that has that text. */
export function findRevisionNames(store: Store, skill: string, id: string): string[] {
  const names = store.statement<string>('select skill from revisions where id = ?').pluck().all(toBodyRevision(id));
  return names.includes(skill) ? [skill] : names;
}
