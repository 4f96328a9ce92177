import type { Json } from '../../core/base/json.ts';
import { escapePattern } from '../../core/base/pattern.ts';
import { UserError } from '../../core/base/user-error.ts';
import type { Task } from '../../core/domain/suite.ts';
import { editTasks, tasksIn, type WrittenTask } from '../../features/battle/task-file.ts';
import { warn } from '../output.ts';
import type { ForTask, PickFlags } from './flags.ts';

/** In any letter case, and 3 is not found in 13 or 3.5. */
function patternFor(text: string): string {
  const before = /^\d/.test(text) ? '(?<!\\d[.,]?)' : '';
  const after = /\d$/.test(text) ? '(?![.,]?\\d)' : '';
  return `(?i)${before}${escapePattern(text)}${after}`;
}

/** The task's own assertions, and one that its answer holds each of these texts. */
export function withMustSay({ assertions }: Task, texts: readonly string[]): Json[] {
  const kept = assertions.map((each) => Object.fromEntries(Object.entries(each).filter(([, value]) => value !== null)));
  const added = texts.map((text) => ({
    id: `says ${text}`,
    text: `The answer says "${text}"`,
    check: { says: patternFor(text) },
  }));
  return [...new Map<unknown, Json>([...kept, ...added].map((each) => [each.id, each as Json])).values()];
}

/** Applies what the flags say about single tasks. No flag can confirm one of the `unread` drafts. */
export function applyTaskFlags(file: string, flags: PickFlags, unread: readonly string[]): void {
  const tasks = tasksIn(file);
  const idOf = (named: string): string => {
    const task = tasks.find(({ id }) => id === named) ?? tasks[Number(named) - 1];
    if (task) return task.id;
    const known = tasks.map(({ id }, index) => `${index + 1} ${id}`).join(', ');
    throw new UserError(`There is no task "${named}".`, known ? `The tasks are: ${known}.` : 'Add it with --task.');
  };
  const confirmed = flags.confirm?.includes('all') ? tasks.map(({ id }) => id) : (flags.confirm ?? []).map(idOf);
  const drop = (flags.drop ?? []).map(idOf);
  const put = tasks.flatMap((task): WrittenTask[] => {
    const { id } = task;
    const own = (given: readonly ForTask[] = []): string[] =>
      given.flatMap((each) => (idOf(each.task) === id ? each.text : []));
    const [truth, mustSay, prompt] = [own(flags.truth), own(flags.mustSay), own(flags.prompt).at(-1)];
    // Text that must be said confirms a task only when no drafted fact would be confirmed with it.
    const confirms = confirmed.includes(id) || truth.length > 0 || (mustSay.length > 0 && task.truth.length === 0);
    if (confirms && unread.includes(id)) warn(`${id} was drafted just now, so no flag of this run confirms it.`);
    if (drop.includes(id) || unread.includes(id) || !(confirms || prompt || mustSay.length > 0)) return [];
    return [
      {
        ...{ id, confirmed: confirms || (task.confirmed && (prompt ?? task.prompt) === task.prompt) },
        ...(prompt && { prompt }),
        ...(truth.length > 0 && { truth }),
        ...(mustSay.length > 0 && { assertions: withMustSay(task, mustSay) }),
      },
    ];
  });
  if (put.length + drop.length > 0) editTasks(file, { put, drop });
}
