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

/** An audit reads every summary, so they are not compressed. Without their keys they take less than half the space. */
function pack({ request, ended, incidents, trouble, secondLook, workMs, ownSpending }: RunSummary) {
  const spending = ownSpending.map(
    ({ model, fast, longPrompt, input, output, cacheRead, cacheWrite, cacheWrite1h, lowOutput }) =>
      [model, fast, longPrompt, input, output, cacheRead, cacheWrite, cacheWrite1h, lowOutput] as const,
  );
  return [request, ended, incidents, trouble, secondLook ?? null, workMs, spending] as const;
}

type PackedSummary = ReturnType<typeof pack>;

function unpack(id: string, packed: PackedSummary): RunSummary {
  const [request, ended, incidents, trouble, secondLook, workMs, spending] = packed;
  const ownSpending = spending.map(
    ([model, fast, longPrompt, input, output, cacheRead, cacheWrite, cacheWrite1h, lowOutput]) => ({
      model,
      fast,
      longPrompt,
      input,
      output,
      cacheRead,
      cacheWrite,
      cacheWrite1h,
      lowOutput,
    }),
  );
  return { id, request, ended, incidents, trouble, secondLook: secondLook ?? undefined, ownSpending, workMs };
}

/** The summaries of these runs that are up to date, by id. */
export function loadCurrentSummaries(
  store: Store,
  runs: readonly StampedRun[],
  version: string,
): Map<string, RunSummary> {
  // One text for each skill is read in half the time of a row for each run.
  const sql = `select group_concat('[' || wanted.key || ',' || stamp || ',' || summary || ']') from json_each(?) wanted
    cross join run_summaries on skill = ? and invocation = wanted.value and version = ?`;
  const select = store.statement<string | null>(sql).pluck();
  const summaries = new Map<string, RunSummary>();
  for (const [skill, its] of groupBy(runs, (run) => run.skill)) {
    const rows = select.get(JSON.stringify(its.map(({ id }) => id)), skill, version) ?? '';
    // Damaged ones are left out, and so worked out again.
    tryOr(null, () => {
      for (const [position, stamp, packed] of JSON.parse(`[${rows}]`) as [number, number, PackedSummary][]) {
        const run = its[position];
        if (run?.stamp === stamp) summaries.set(run.id, unpack(run.id, packed));
      }
    });
  }
  return summaries;
}

/** Saves nothing if the run has changed since it was read: another process may have erased it. */
export function saveRunSummary(store: Store, run: StoredRun, version: string, summary: RunSummary): void {
  store
    .statement(
      'insert or replace into run_summaries select skill, id, stamp, ?, ? from attempts where id = ? and stamp = ?',
    )
    .run(version, JSON.stringify(pack(summary)), run.id, run.stamp);
}

/** The names of the skills that a run's session had loaded before it. */
export function listSkillsLoadedBefore(store: Store, { session, at }: StoredRun): string[] {
  const sql = `select distinct skill from attempts indexed by attempts_by_session
    where session = ? and at < ? and status = 'loaded'`;
  return store.statement<string>(sql).pluck().all(session, at);
}
