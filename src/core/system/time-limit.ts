import vm from 'node:vm';
import { isRecord } from '../base/json.ts';

const script = new vm.Script('work()');
let context: vm.Context | undefined;

/** Each timeout starts a thread, so one timeout covers as many items as fit into this time. */
const SLICE_MS = 50;

function runWithTimeout(work: () => void, limitMs: number): boolean {
  context ??= vm.createContext({});
  context.work = work;
  try {
    script.runInContext(context, { timeout: limitMs });
    return true;
  } catch (error) {
    if (isRecord(error) && error.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return false;
    throw error;
  }
}

/**
 * Maps items with synchronous work that may never end, such as a user's regular expression. An item that keeps the
 * processor busy for `limitMs` is stopped, and gets the result of `onTimeout`. `work` may be repeated for an item.
 */
export function mapWithTimeLimit<Item, Result>(
  items: readonly Item[],
  limitMs: number,
  work: (item: Item) => Result,
  onTimeout: (item: Item) => Result,
): Result[] {
  const results: Result[] = [];
  const slice = (): void => {
    const until = performance.now() + SLICE_MS;
    do results.push(work(items[results.length] as Item));
    while (results.length < items.length && performance.now() < until);
  };
  let allowedMs = limitMs;
  while (results.length < items.length) {
    const before = process.cpuUsage();
    if (runWithTimeout(slice, allowedMs + SLICE_MS) || results.length === items.length) continue;
    // The time also runs out while a laptop sleeps or the machine is busy, which is not the item's fault.
    const { user, system } = process.cpuUsage(before);
    if ((user + system) / 1000 < limitMs / 4) allowedMs *= 2;
    else results.push(onTimeout(items[results.length] as Item));
  }
  return results;
}
