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

/** What one trial cost. `skill` and `task` are digests, and `model` is the one that ran. */
export interface TrialCost {
  readonly skill: string;
  readonly task: string;
  readonly askedFor: string;
  readonly model: string;
  readonly usd: number;
}

const MAX_TRIAL_COSTS = 2000;

export function saveTrial(
  store: Store,
  key: string,
  at: number,
  project: string | null,
  trial: Trial,
  cost: TrialCost | null,
): void {
  const row = { id: trial.execution.id, key, at, project, trial: compressJson(trial) };
  store.run(query.insertInto('trials').values({ ...row, cost: cost && JSON.stringify(cost) }));
}

/** Of the latest trials, newest first. */
export function listTrialCosts(store: Store): TrialCost[] {
  return store
    .statement<string>('select cost from trials where cost is not null order by rowid desc limit ?')
    .pluck()
    .all(MAX_TRIAL_COSTS)
    .map((cost) => JSON.parse(cost));
}

/** The model of the latest real run that names one. */
export function findLatestRunModel(store: Store): string | null {
  const named = query.selectFrom('attempts').select('model').where('model', 'is not', null);
  return store.first(named.orderBy('at', 'desc').limit(1))?.model ?? null;
}
