import type { PriceOverrides } from '../domain/prices.ts';

export interface Config {
  readonly staleDays: number;
  readonly log: 'beside' | 'inline';
  readonly audit: { readonly cron: string };
  readonly budget: { readonly commandUsd: number; readonly weeklyUsd: number };
  readonly battle: { readonly auto: 'confirmed' | 'degraded' | 'never' };
  readonly prices: PriceOverrides;
  /** When `command` is set, it is the judge instead of Claude. */
  readonly judge: { readonly model: string; readonly command: string | null };
  /** Executions older than this are erased and their counts stay. Null keeps them all. */
  readonly retention: { readonly executionDays: number | null };
}

export const DEFAULT_CONFIG: Config = {
  staleDays: 30,
  log: 'beside',
  audit: { cron: '0 9 * * 1' },
  budget: { commandUsd: 5, weeklyUsd: 0 },
  battle: { auto: 'confirmed' },
  prices: {},
  judge: { model: 'sonnet', command: null },
  retention: { executionDays: null },
};
