import type { Trial } from '../../core/domain/trial.ts';
import { compressJson, decompressJson } from './compress-json.ts';
import { query } from './query-builder.ts';
import type { Store } from './store.ts';

/** The earliest since that time, so that a battle finds the same trial whenever it looks. */
export function findTrial(store: Store, key: string, since: number): Trial | null {
  const found = query.selectFrom('trials').select('trial').where('key', '=', key).where('at', '>=', since);
  const row = store.first(found.orderBy('at').limit(1));
  return row ? decompressJson<Trial>(row.trial) : null;
}

export function saveTrial(store: Store, key: string, at: number, project: string | null, trial: Trial): void {
  store.run(
    query.insertInto('trials').values({ id: trial.execution.id, key, at, project, trial: compressJson(trial) }),
  );
}
