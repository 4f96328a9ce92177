import { DAY } from '../../core/base/time.ts';
import { query } from './query-builder.ts';
import type { Store } from './store.ts';

/** Well over a week, so that setting the clock back by some days does not renew the budget. */
const MAX_SPAN = 21 * DAY;

/** What was spent under a clock that was far ahead would use up every week until then, so it is left out. */
export function unattendedSpendSince(store: Store, from: number): number {
  const total = query.selectFrom('spending').select(({ fn }) => fn.sum<number | null>('usd').as('usd'));
  return (
    store.first(
      total
        .where('unattended', '=', 1)
        .where('at', '>=', from)
        .where('at', '<', from + MAX_SPAN),
    )?.usd ?? 0
  );
}

/** Returns the row's id. */
export function reserveSpend(store: Store, at: number, usd: number, unattended: boolean): number {
  const row = { at, usd, unattended: unattended ? 1 : 0 } as const;
  return store.first(query.insertInto('spending').values(row).returning('id'))?.id as number;
}

export function settleSpend(store: Store, id: number, usd: number): void {
  store.run(query.updateTable('spending').set({ usd }).where('id', '=', id));
}
