import { digest } from '../../../core/base/digest.ts';
import type { TaskSplit } from '../../../core/domain/optimization.ts';
import type { Task } from '../../../core/domain/suite.ts';

export const ADVISED_TASKS = 10;
const HELD_OUT_SHARE = 0.4;

/** Holds out 40% of the tasks, and as near to 40% of each category as possible, whatever order they are in. */
export function splitTasks(tasks: readonly Pick<Task, 'id' | 'category'>[], seed: number): TaskSplit {
  const shuffled = tasks
    .map(({ id, category = '' }) => ({ id, category, lot: digest(`${seed}`, id) }))
    .sort((a, b) => (a.lot < b.lot ? -1 : 1));
  // Spread each category evenly from 0 to 1, so that any prefix of the sorted list keeps the proportions.
  const placed = shuffled.map((task) => {
    const sameCategory = shuffled.filter(({ category }) => category === task.category);
    return { id: task.id, place: (sameCategory.indexOf(task) + 0.5) / sameCategory.length };
  });
  const first = placed.sort((a, b) => a.place - b.place).slice(0, Math.round(HELD_OUT_SHARE * tasks.length));
  const held = new Set(first.map(({ id }) => id));
  const ids = tasks.map(({ id }) => id);
  return { training: ids.filter((id) => !held.has(id)), heldOut: ids.filter((id) => held.has(id)) };
}
