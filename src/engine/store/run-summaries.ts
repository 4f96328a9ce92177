import { groupBy } from '../../core/base/maps.ts';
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

/** What it takes to find a run's summary, and to tell whether that is up to date. */
export type StampedRun = Pick<StoredRun, 'id' | 'skill' | 'stamp'>;

/** Those of these runs that are stored. */
export function listStoredRuns(store: Store, ids: readonly string[]): StoredRun[] {
  const sql = `select id, skill, revision, folder, session, at, stamp from attempts
    where id in (select value from json_each(?)) and turn is not null`;
  return store.statement<StoredRun>(sql).all(JSON.stringify(ids));
}

/** The summaries of these runs that are up to date, by id. An audit reads them all, so they are stored uncompressed. */
export function loadCurrentSummaries(
  store: Store,
  runs: readonly StampedRun[],
  version: string,
): Map<string, RunSummary> {
  const sql = `select wanted.key, stamp, summary from json_each(?) wanted
    cross join run_summaries on skill = ? and invocation = wanted.value and version = ?`;
  const select = store.statement<[number, number, string]>(sql).raw();
  const summaries = new Map<string, RunSummary>();
  for (const [skill, its] of groupBy(runs, (run) => run.skill)) {
    for (const [position, stamp, text] of select.all(JSON.stringify(its.map(({ id }) => id)), skill, version)) {
      const run = its[position];
      // A damaged one is left out, and so worked out again.
      if (run?.stamp === stamp) tryOr(null, () => summaries.set(run.id, JSON.parse(text)));
    }
  }
  return summaries;
}

/** Saves nothing if the run has changed since it was read: another process may have erased it. */
export function saveRunSummary(store: Store, run: StoredRun, version: string, summary: RunSummary): void {
  store
    .statement(
      'insert or replace into run_summaries select skill, id, stamp, ?, ? from attempts where id = ? and stamp = ?',
    )
    .run(version, JSON.stringify(summary), run.id, run.stamp);
}

/** The names of the skills that a run's session had loaded before it. */
export function listSkillsLoadedBefore(store: Store, { session, at }: StoredRun): string[] {
  const sql = `select distinct skill from attempts indexed by attempts_by_session
    where session = ? and at < ? and status = 'loaded'`;
  return store.statement<string>(sql).pluck().all(session, at);
}
