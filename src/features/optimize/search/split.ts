import { digest } from '../../../core/base/digest.ts';
import type { Split } from '../../../core/domain/optimization.ts';

const HELD_OUT_SHARE = 0.4;

export interface Categorised {
  readonly id: string;
  readonly category?: string;
}

/** Holds out 40% of the tasks, and as near to 40% of each category as possible, whatever order they are in. */
export function splitTasks(tasks: readonly Categorised[], seed: number): Split {
  const drawn = tasks
    .map(({ id, category = '' }) => ({ id, category, lot: digest(`${seed}`, id) }))
    .sort((a, b) => (a.lot < b.lot ? -1 : 1));
  // Spread each category evenly from 0 to 1, so that any prefix of the sorted list keeps the proportions.
  const placed = drawn.map((task) => {
    const kin = drawn.filter(({ category }) => category === task.category);
    return { id: task.id, place: (kin.indexOf(task) + 0.5) / kin.length };
  });
  const first = placed.sort((a, b) => a.place - b.place).slice(0, Math.round(HELD_OUT_SHARE * tasks.length));
  const held = new Set(first.map(({ id }) => id));
  const ids = tasks.map(({ id }) => id);
  return { training: ids.filter((id) => !held.has(id)), heldOut: ids.filter((id) => held.has(id)) };
}
