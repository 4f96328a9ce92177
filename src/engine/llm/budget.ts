import { usd } from '../../core/domain/model.ts';
import { reserveSpend, settleSpend, unattendedSpendSince } from '../store/spending.ts';
import type { Workspace } from '../store/workspace.ts';

/** What one command may spend. Everything that the command pays for shares one. */
export interface Budget {
  readonly capUsd: number;
  /** By this command, in calls that have ended. */
  spentUsd(): number;
  /** After what is spent and reserved. When unattended, other runs of this week count too. */
  leftUsd(): number;
  /** Why `spend` refuses, and how to raise the cap. */
  refusal(): string;
  /** Reserves the estimate, runs the work and records its cost. Null, with nothing run, when that does not fit. */
  spend<T extends { readonly costUsd: number }>(estimateUsd: number, work: () => Promise<T>): Promise<T | null>;
}

export interface BudgetOptions {
  /** By default `budget.commandUsd`, or `budget.weeklyUsd` when unattended. */
  readonly capUsd?: number;
  /** No person started it, so it is also held to what is left of `budget.weeklyUsd`. */
  readonly unattended?: boolean;
}

/** Monday at midnight. Over a rolling seven days, a weekly audit would still find last week's spending in its way. */
function weekStart(at: number): number {
  const day = new Date(at);
  return new Date(day.getFullYear(), day.getMonth(), day.getDate() - ((day.getDay() + 6) % 7)).getTime();
}

export function openBudget({ store, config, paths, now }: Workspace, options: BudgetOptions = {}): Budget {
  const { commandUsd, weeklyUsd } = config.budget;
  const { unattended = false, capUsd = unattended ? weeklyUsd : commandUsd } = options;
  const underWay = new Map<Promise<unknown>, number>();
  let spent = 0;
  /** The most that a call has cost over its estimate, as a factor. Later calls reserve that much more. */
  let overshoot = 1;

  const leftOfCap = (): number => [...underWay.values()].reduce((left, held) => left - held, capUsd - spent);
  const leftOfWeek = (): number =>
    unattended ? weeklyUsd - unattendedSpendSince(store, weekStart(now())) : Number.POSITIVE_INFINITY;
  const leftUsd = (): number => Math.max(0, Math.min(leftOfCap(), leftOfWeek()));

  // Under the write lock, so that two processes cannot both take the week's last dollar.
  const reserve = (amount: number): number | null =>
    store.write(() => (leftUsd() > 0 && amount <= leftUsd() ? reserveSpend(store, now(), amount, unattended) : null));

  const spend: Budget['spend'] = async (estimateUsd, work) => {
    let row = reserve(estimateUsd * overshoot);
    // Calls under way may cost less than they reserved.
    while (row === null && underWay.size > 0) {
      await Promise.race([...underWay.keys()]).catch(() => {});
      row = reserve(estimateUsd * overshoot);
    }
    if (row === null) return null;
    const held = estimateUsd * overshoot;
    let cost = held;
    const call = Promise.resolve()
      .then(work)
      .then((result) => {
        cost = result.costUsd;
        return result;
      })
      .finally(() => {
        underWay.delete(call);
        spent += cost;
        if (estimateUsd > 0) overshoot = Math.max(overshoot, cost / estimateUsd);
        settleSpend(store, row, cost);
      });
    underWay.set(call, held);
    return call;
  };

  const refusal = (): string => {
    if (unattended && weeklyUsd === 0)
      return `No model is called unattended until budget.weeklyUsd is set in ${paths.config}.`;
    return leftOfWeek() <= leftOfCap() + 1e-9
      ? `The next call would go over the weekly budget of ${usd(weeklyUsd)}. It renews on Monday, or raise budget.weeklyUsd in ${paths.config}.`
      : `The next call would go over the budget of ${usd(capUsd)} (${usd(spent)} spent). Run it again, or with a higher --budget: what was paid for is kept.`;
  };

  return { capUsd, spentUsd: () => spent, leftUsd, refusal, spend };
}
