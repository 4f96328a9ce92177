import { tryOr } from '../../core/base/user-error.ts';
import type { RunSummary } from '../../core/domain/run-summary.ts';
import type { Store } from './store.ts';

/** A run whose execution is stored. */
export interface StoredRun {
  readonly id: string;
  readonly skill: string;
  readonly revision: string | null;
  readonly folder: string | null;
  readonly session: string;
  readonly at: number;
  readonly stamp: number;
}

/** Those of these runs that are stored. */
export function listStoredRuns(store: Store, ids: readonly string[]): StoredRun[] {
  const sql = `select id, skill, revision, folder, session, at, stamp from attempts
    where id in (select value from json_each(?)) and turn is not null`;
  return store.statement<StoredRun>(sql).all(JSON.stringify(ids));
}

/** The summaries of these runs that are up to date. An audit reads them all, so they are stored uncompressed. */
export function listCurrentSummaries(store: Store, ids: readonly string[], version: string): RunSummary[] {
  const sql = `select s.summary from attempts a
    cross join run_summaries s on s.invocation = a.id and s.stamp = a.stamp and s.version = ?
    where a.id in (select value from json_each(?)) and a.turn is not null`;
  const texts = store.statement<string>(sql).pluck().all(version, JSON.stringify(ids));
  // A damaged one is left out, and so worked out again.
  return texts.flatMap((text) => tryOr<RunSummary | []>([], () => JSON.parse(text)));
}

/** Saves nothing if the run has changed since it was read: another process may have erased it. */
export function saveRunSummary(store: Store, run: StoredRun, version: string, summary: RunSummary): void {
  store
    .statement('insert or replace into run_summaries select id, stamp, ?, ? from attempts where id = ? and stamp = ?')
    .run(version, JSON.stringify(summary), run.id, run.stamp);
}

/** The names of the skills that a run's session had loaded before it. */
export function listSkillsLoadedBefore(store: Store, { session, at }: StoredRun): string[] {
  const sql = `select distinct skill from attempts indexed by attempts_by_session
    where session = ? and at < ? and status = 'loaded'`;
  return store.statement<string>(sql).pluck().all(session, at);
}
