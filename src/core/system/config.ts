import type { PriceOverrides } from '../domain/price-tokens.ts';

export interface Config {
  readonly staleDays: number;
  /** Where Assessment Logs go. `auto` is `beside`, except that unattended audits stay out of git work trees. */
  readonly log: 'auto' | 'beside' | 'inline' | 'state' | 'none';
  readonly audit: { readonly cron: string };
  readonly budget: { readonly commandUsd: number; readonly weeklyUsd: number };
  readonly battle: { readonly auto: 'confirmed' | 'degraded' | 'never' };
  readonly prices: PriceOverrides;
  /** When `command` is set, it is the judge instead of Claude. Without `secondLook`, only the flag asks for one. */
  readonly judge: { readonly model: string; readonly command: string | null; readonly secondLook: boolean };
  /** Executions older than this are erased and their counts stay. Null keeps them all. */
  readonly retention: { readonly executionDays: number | null };
  /** Whether the openings of prompts are stored, to find jobs that were done without a skill. */
  readonly keepRequests: boolean;
  /** By an agent's id, whether its skills and history are read. They are unless this says otherwise. */
  readonly agents: Readonly<Record<string, boolean | null | undefined>>;
}

export const DEFAULT_CONFIG: Config = {
  staleDays: 30,
  log: 'auto',
  audit: { cron: '0 9 * * 1' },
  budget: { commandUsd: 5, weeklyUsd: 0 },
  battle: { auto: 'confirmed' },
  prices: {},
  judge: { model: 'sonnet', command: null, secondLook: true },
  retention: { executionDays: null },
  keepRequests: true,
  agents: {},
};
