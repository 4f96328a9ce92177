import type { Optimization, OptimizationInputs } from '../../core/domain/optimization.ts';
import { isWithin } from '../../core/system/paths.ts';
import { compressJson, decompressJson } from './compress-json.ts';
import { query } from './query-builder.ts';
import type { Store } from './store.ts';

/** Does nothing when it is stored already. */
export function addOptimization(store: Store, optimization: Optimization, material: OptimizationInputs): void {
  const { id, createdAt } = optimization;
  const row = { id, created_at: createdAt, summary: compressJson(optimization), material: compressJson(material) };
  store.run(query.insertInto('optimizations').orIgnore().values(row));
}

export function updateOptimization(store: Store, optimization: Optimization): void {
  const changed = { summary: compressJson(optimization), applied_at: optimization.applied?.at ?? null };
  store.run(query.updateTable('optimizations').set(changed).where('id', '=', optimization.id));
}

/** Newest first. */
export function listOptimizations(store: Store): Optimization[] {
  const all = query.selectFrom('optimizations').select('summary').orderBy('created_at', 'desc').orderBy('id');
  return store.all(all).map(({ summary }) => decompressJson(summary));
}

/** The last to be applied comes first. */
export function listAppliedOptimizations(store: Store): Optimization[] {
  const applied = query.selectFrom('optimizations').select('summary').where('applied_at', 'is not', null);
  return store.all(applied.orderBy('applied_at', 'desc')).map(({ summary }) => decompressJson(summary));
}

export function loadOptimizationInputs(store: Store, id: string): OptimizationInputs | null {
  const row = store.first(query.selectFrom('optimizations').select('material').where('id', '=', id));
  return row ? decompressJson<OptimizationInputs>(row.material) : null;
}

/**
 * Edits may quote what they were learned from. An optimization that is applied keeps its two texts, which are or
 * were the skill's own, so that it can still be undone.
 */
export function forgetOptimizations(store: Store, executions: readonly string[], folder: string | null): void {
  store.write(() => {
    for (const optimization of listOptimizations(store)) {
      const { id, project, learnedFrom, applied } = optimization;
      const inFolder = folder !== null && isWithin(folder, project);
      if (!inFolder && !learnedFrom.some(({ execution }) => executions.includes(execution))) continue;
      if (applied) updateOptimization(store, { ...optimization, rounds: [], learnedFrom: [] });
      else store.run(query.deleteFrom('optimizations').where('id', '=', id));
    }
  });
}
