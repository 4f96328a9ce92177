import type { TriggerRun } from '../../core/domain/triggers.ts';
import { query } from './query-builder.ts';
import type { Store } from './store.ts';

export function findTriggerRun(store: Store, key: string, since: number): TriggerRun | null {
  const found = query.selectFrom('trigger_runs').select('run').where('key', '=', key);
  const row = store.first(found.where('at', '>=', since));
  return row ? JSON.parse(row.run) : null;
}

export function saveTriggerRun(store: Store, key: string, at: number, run: TriggerRun): void {
  store.run(query.replaceInto('trigger_runs').values({ key, at, run: JSON.stringify(run) }));
}

export function deleteTriggerRun(store: Store, key: string): void {
  store.run(query.deleteFrom('trigger_runs').where('key', '=', key));
}
