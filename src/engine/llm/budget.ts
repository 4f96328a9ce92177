import pLimit from 'p-limit';
import { formatUsd } from '../../core/domain/model-call.ts';
import { reserveSpend, settleSpend, unattendedSpendSince } from '../store/spending.ts';
import type { Workspace } from '../store/workspace.ts';

/** `ok: true` with no cost means that the call was free. Otherwise a cost of 0 may only mean that it failed early. */
interface PaidResult {
  readonly costUsd: number;
  readonly ok?: boolean;
}

/** `isFirst` is true for a call that runs alone to learn what its kind costs. */
type PaidCall<T> = (reservation: { readonly usd: number; readonly isFirst: boolean }) => Promise<T>;

/** What one command may spend. Everything that the command pays for shares one budget. */
export interface Budget {
  readonly capUsd: number;
  /** The cost of this command's finished calls. */
  spentUsd(): number;
  /** The cap minus what is spent and reserved. When unattended, other runs of this week count too. */
  leftUsd(): number;
  /** Why `spend` refuses, and how to raise the cap. */
  refusalMessage(): string;
  /**
   * Reserves the estimate, runs the call and records its cost. Returns null, with nothing run, if it does not fit.
   * Calls with the same `kind`, such as trials on one model, are expected to miss their estimates by a similar factor.
   */
  spend<T extends PaidResult>(kind: string, estimateUsd: number, call: PaidCall<T>): Promise<T | null>;
}

export interface BudgetOptions {
  /** By default `budget.commandUsd`, or `budget.weeklyUsd` when unattended. */
  readonly capUsd?: number;
  /** Started by a schedule or watcher, so it is also limited to what is left of `budget.weeklyUsd`. */
  readonly unattended?: boolean;
}

/** Monday at midnight. With a rolling seven days, last week's audit would count against this week's. */
function startOfWeek(at: number): number {
  const day = new Date(at);
  return new Date(day.getFullYear(), day.getMonth(), day.getDate() - ((day.getDay() + 6) % 7)).getTime();
}

export function openBudget({ store, config, paths, now }: Workspace, options: BudgetOptions = {}): Budget {
  const { commandUsd, weeklyUsd } = config.budget;
  const { unattended = false, capUsd = unattended ? weeklyUsd : commandUsd } = options;
  const reservations = new Map<Promise<unknown>, number>();
  /** For each kind whose cost is known: the highest ratio of cost to estimate so far, and at least 1. */
  const costRatios = new Map<string, number>();
  const oneAtATime = pLimit(1);
  let spent = 0;

  const leftOfCap = (): number => [...reservations.values()].reduce((left, held) => left - held, capUsd - spent);
  const leftOfWeek = (): number =>
    unattended ? weeklyUsd - unattendedSpendSince(store, startOfWeek(now())) : Number.POSITIVE_INFINITY;
  const leftUsd = (): number => Math.max(0, Math.min(leftOfCap(), leftOfWeek()));

  // Under the write lock, so that two processes cannot both take the week's last dollar.
  const reserve = (amount: number): number | null =>
    store.write(() => (leftUsd() > 0 && amount <= leftUsd() ? reserveSpend(store, now(), amount, unattended) : null));

  const reserveAndRun: Budget['spend'] = async (kind, estimateUsd, call) => {
    const expectedUsd = (): number => estimateUsd * (costRatios.get(kind) ?? 1);
    let row = reserve(expectedUsd());
    // Running calls may cost less than they reserved, which frees money.
    while (row === null && reservations.size > 0) {
      await Promise.race(reservations.keys()).catch(() => {});
      row = reserve(expectedUsd());
    }
    if (row === null) return null;
    const reservation = { usd: expectedUsd(), isFirst: !costRatios.has(kind) };
    let cost = reservation.usd;
    const running = Promise.resolve(reservation)
      .then(call)
      .then((result) => {
        cost = result.costUsd;
        const ratio = estimateUsd > 0 ? cost / estimateUsd : 1;
        if (cost > 0 || result.ok) costRatios.set(kind, Math.max(costRatios.get(kind) ?? 1, ratio));
        return result;
      })
      .finally(() => {
        reservations.delete(running);
        spent += cost;
        settleSpend(store, row, cost);
      });
    reservations.set(running, reservation.usd);
    return running;
  };

  // Five parallel calls on an estimate that is too low would pass the cap five times over, so calls of unknown cost
  // run one at a time.
  const spend: Budget['spend'] = async (kind, estimateUsd, call) => {
    const first = costRatios.has(kind)
      ? null
      : await oneAtATime(async () =>
          costRatios.has(kind) ? null : { result: await reserveAndRun(kind, estimateUsd, call) },
        );
    return first ? first.result : reserveAndRun(kind, estimateUsd, call);
  };

  const refusalMessage = (): string => {
    if (unattended && weeklyUsd === 0)
      return `No model is called unattended until budget.weeklyUsd is set in ${paths.config}.`;
    return leftOfWeek() <= leftOfCap() + 1e-9
      ? `The next call would go over the weekly budget of ${formatUsd(weeklyUsd)}. It renews on Monday, or raise budget.weeklyUsd in ${paths.config}.`
      : `The next call would go over the budget of ${formatUsd(capUsd)} (${formatUsd(spent)} spent). Run it again, or with a higher --budget: what was paid for is kept.`;
  };

  return { capUsd, spentUsd: () => spent, leftUsd, refusalMessage, spend };
}
