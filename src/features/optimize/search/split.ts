import { digest } from '../../../core/base/digest.ts';
import type { Split } from '../../../core/domain/optimization.ts';

const HELD_OUT_SHARE = 0.4;

export interface Categorised {
  readonly id: string;
  readonly category?: string;
}

/** Holds out 40% of the tasks, and as near to 40% of each category as whole tasks allow. Their order plays no part. */
export function splitTasks(tasks: readonly Categorised[], seed: number): Split {
  const drawn = tasks
    .map(({ id, category = '' }) => ({ id, category, lot: digest(`${seed}`, id) }))
    .sort((a, b) => (a.lot < b.lot ? -1 : 1));
  // Each category's tasks are spread evenly from 0 to 1, so any first part of the whole is in proportion.
  const placed = drawn.map((task) => {
    const kin = drawn.filter(({ category }) => category === task.category);
    return { id: task.id, place: (kin.indexOf(task) + 0.5) / kin.length };
  });
  const first = placed.sort((a, b) => a.place - b.place).slice(0, Math.round(HELD_OUT_SHARE * tasks.length));
  const held = new Set(first.map(({ id }) => id));
  const ids = tasks.map(({ id }) => id);
  return { training: ids.filter((id) => !held.has(id)), heldOut: ids.filter((id) => held.has(id)) };
}
