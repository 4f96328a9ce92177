import { UserError } from '../../core/base/user-error.ts';
import { editTaskFile, loadTaskFile, type WrittenTask } from '../../features/battle/task-file.ts';
import { addMustSayChecks } from '../../features/pick/must-say.ts';
import type { PickFlags, TaskFlagValue } from '../flags/pick.ts';
import { warn } from '../terminal/output.ts';

/** Applies what the flags say about single tasks. No flag can confirm an `unread` task, which the model has only just drafted. */
export function applyTaskFlags(file: string, flags: PickFlags, unread: readonly string[]): void {
  const tasks = loadTaskFile(file);
  const idOf = (named: string): string => {
    const task = tasks.find(({ id }) => id === named) ?? tasks[Number(named) - 1];
    if (task) return task.id;
    const known = tasks.map(({ id }, index) => `${index + 1} ${id}`).join(', ');
    throw new UserError(`There is no task "${named}".`, known ? `The tasks are: ${known}.` : 'Add it with --task.');
  };
  const confirmed = flags.confirm?.includes('all') ? tasks.map(({ id }) => id) : (flags.confirm ?? []).map(idOf);
  const drop = (flags.drop ?? []).map(idOf);
  const put = tasks.flatMap((task): WrittenTask | [] => {
    const { id } = task;
    const own = (given: readonly TaskFlagValue[] = []): string[] =>
      given.flatMap((each) => (idOf(each.task) === id ? each.text : []));
    const [truth, mustSay, prompt] = [own(flags.truth), own(flags.mustSay), own(flags.prompt).at(-1)];
    // --must-say confirms only a task with no facts, so that it cannot confirm drafted facts by accident.
    const confirms = confirmed.includes(id) || truth.length > 0 || (mustSay.length > 0 && task.truth.length === 0);
    if (confirms && unread.includes(id)) warn(`${id} was drafted just now, so no flag of this run confirms it.`);
    if (drop.includes(id) || unread.includes(id) || !(confirms || prompt || mustSay.length > 0)) return [];
    return {
      id,
      confirmed: confirms || (task.confirmed && (prompt ?? task.prompt) === task.prompt),
      ...(prompt && { prompt }),
      ...(truth.length > 0 && { truth }),
      ...(mustSay.length > 0 && { assertions: addMustSayChecks(task, mustSay) }),
    };
  });
  if (put.length + drop.length > 0) editTaskFile(file, { put, drop });
}
