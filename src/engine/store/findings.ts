import { query } from './query-builder.ts';
import type { Store } from './store.ts';

/** What is kept of a finding: what it is about, and how much evidence it had. Nothing of a run is quoted. */
export interface StoredFinding {
  readonly key: string;
  /** Null when version 0.1.0 stored it. */
  readonly kind: string | null;
  readonly skill?: string | null;
  readonly path?: string | null;
  readonly count: number;
  readonly lastSeenAt: number;
}

export interface OpenFinding extends StoredFinding {
  /** The time of the first of the consecutive audits that found it. */
  readonly since: number;
  /** The time of the last audit that found it worse. */
  readonly worseAt: number | null;
}

export interface Dismissal extends StoredFinding {
  readonly dismissedAt: number;
}

const COLUMNS = ['key', 'kind', 'skill', 'path', 'count', 'last_seen_at as lastSeenAt'] as const;

export function loadOpenFindings(store: Store): Map<string, OpenFinding> {
  const rows = store.all(query.selectFrom('open_findings').select([...COLUMNS, 'since', 'worse_at as worseAt']));
  return new Map(rows.map((row) => [row.key, row]));
}

/** Call it inside a write. */
export function saveOpenFindings(store: Store, open: readonly OpenFinding[]): void {
  store.run(query.deleteFrom('open_findings'));
  const insert = store.statement(
    'insert into open_findings (key, kind, skill, path, count, last_seen_at, since, worse_at) values (?, ?, ?, ?, ?, ?, ?, ?)',
  );
  for (const { key, kind, skill = null, path = null, count, lastSeenAt, since, worseAt } of open)
    insert.run(key, kind, skill, path, count, lastSeenAt, since, worseAt);
}

/** Oldest first. */
export function listDismissals(store: Store): Dismissal[] {
  const rows = query.selectFrom('dismissals').select([...COLUMNS, 'dismissed_at as dismissedAt']);
  return store.all(rows.orderBy('dismissed_at').orderBy('skill'));
}

export function saveDismissals(store: Store, dismissals: readonly Dismissal[]): void {
  const insert = store.statement('insert or replace into dismissals values (?, ?, ?, ?, ?, ?, ?)');
  store.write(() => {
    for (const { key, kind, skill = null, path = null, count, lastSeenAt, dismissedAt } of dismissals)
      insert.run(key, kind, skill, path, count, lastSeenAt, dismissedAt);
  });
}

export function deleteDismissals(store: Store, keys: readonly string[]): void {
  store.write(() => {
    for (const key of keys) store.run(query.deleteFrom('dismissals').where('key', '=', key));
  });
}
