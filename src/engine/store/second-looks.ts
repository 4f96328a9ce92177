import type { Incident } from '../../core/domain/incident.ts';
import { compressJson, decompressJson } from './compress-json.ts';
import type { Store } from './store.ts';

/** What a judge last found in a run. Null if none has given an answer. */
export function loadJudgedIncidents(store: Store, run: string): Incident[] | null {
  const sql = 'select incidents from second_looks where invocation = ?';
  const packed = store.statement<Buffer | null>(sql).pluck().get(run);
  return packed ? decompressJson<Incident[]>(packed) : null;
}

/** How the last second look at a run went, if it had this key. */
export function findSecondLookState(store: Store, run: string, key: string): 'answered' | 'unanswered' | null {
  const sql = 'select answered from second_looks where invocation = ? and key = ?';
  const answered = store.statement<number>(sql).pluck().get(run, key);
  return answered === undefined ? null : answered ? 'answered' : 'unanswered';
}

/** Null records a reply that held no answer, and keeps an earlier one. Saves nothing for a run that was erased meanwhile. */
export function saveSecondLook(store: Store, run: string, key: string, incidents: readonly Incident[] | null): void {
  const sql = `insert into second_looks select id, ?, ?, ? from attempts where id = ? and turn is not null
    on conflict (invocation) do update
    set key = excluded.key, answered = excluded.answered, incidents = coalesce(excluded.incidents, incidents)`;
  store.write(() => {
    store.statement(sql).run(key, Number(incidents !== null), incidents && compressJson(incidents), run);
    store.statement('delete from run_summaries where invocation = ?').run(run);
  });
}
