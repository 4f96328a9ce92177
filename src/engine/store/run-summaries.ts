import type { RunSummary } from '../../core/domain/run-summary.ts';
import { compressJson, decompressJson } from './compress-json.ts';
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

/** Those of these runs that are stored, each with its summary if that is up to date. */
export function listRunsWithSummaries(
  store: Store,
  ids: readonly string[],
  version: string,
): { readonly run: StoredRun; readonly summary: RunSummary | null }[] {
  const sql = `select a.id, a.skill, a.revision, a.folder, a.session, a.at, a.stamp, s.summary from attempts a
    left join run_summaries s on s.invocation = a.id and s.stamp = a.stamp and s.version = ?
    where a.id in (select value from json_each(?)) and a.turn is not null`;
  return store
    .statement<StoredRun & { summary: Buffer | null }>(sql)
    .all(version, JSON.stringify(ids))
    .map(({ summary, ...run }) => ({ run, summary: summary && decompressJson<RunSummary>(summary) }));
}

/** Saves nothing if the run has changed since it was read: another process may have erased it. */
export function saveRunSummary(store: Store, run: StoredRun, version: string, summary: RunSummary): void {
  store
    .statement('insert or replace into run_summaries select id, stamp, ?, ? from attempts where id = ? and stamp = ?')
    .run(version, compressJson(summary), run.id, run.stamp);
}

/** The names of the skills that a run's session had loaded before it. */
export function listSkillsLoadedBefore(store: Store, { session, at }: StoredRun): string[] {
  const sql = `select distinct skill from attempts indexed by attempts_by_session
    where session = ? and at < ? and status = 'loaded'`;
  return store.statement<string>(sql).pluck().all(session, at);
}
