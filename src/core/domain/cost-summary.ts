import { median } from '../stats/median.ts';
import { sum } from '../stats/sum.ts';
import { addTokens, NO_TOKENS, type Tokens } from './execution.ts';
import { hasOwnPrice, type PriceOverrides, priceSpending } from './price-tokens.ts';
import type { RunSummary } from './run-summary.ts';

type CostedRun = Pick<RunSummary, 'id' | 'ownSpending' | 'workMs'>;

/** What a skill's own part of one run cost. */
export interface RunCost {
  /** Null when a model in it has no known price. */
  readonly costUsd: number | null;
  readonly tokens: Tokens;
  readonly workMs: number;
  /** The client recorded too few output tokens, so the cost and the tokens are lower bounds. */
  readonly lowOutput: boolean;
}

/** What some runs cost together. Dollars leave out `unpricedRuns`, and are null when no run has a price. */
export interface CostSummary {
  readonly runs: number;
  readonly totalUsd: number | null;
  readonly medianUsd: number | null;
  readonly totalMs: number;
  readonly medianMs: number | null;
  readonly tokens: Tokens;
  readonly costliest: { readonly execution: string; readonly usd: number } | null;
  readonly unpricedRuns: number;
  readonly unpricedModels: readonly string[];
  readonly lowOutputRuns: number;
  /** Some prices come from the user's config, and are not list prices. */
  readonly ownPrices: boolean;
}

/** Hides the noise of floating-point sums. */
const roundUsd = (usd: number): number => Math.round(usd * 1e8) / 1e8;

export function priceRun({ ownSpending, workMs }: CostedRun, prices: PriceOverrides): RunCost {
  let usd: number | null = 0;
  let tokens = NO_TOKENS;
  let lowOutput = false;
  for (const spending of ownSpending) {
    const part = priceSpending(spending, prices);
    usd = usd === null || part === null ? null : usd + part;
    tokens = addTokens(tokens, spending);
    lowOutput ||= spending.lowOutput;
  }
  return { costUsd: usd === null ? null : roundUsd(usd), tokens, workMs, lowOutput };
}

export function summarizeCost(runs: readonly CostedRun[], prices: PriceOverrides): CostSummary {
  const dollars: number[] = [];
  const unpricedModels = new Set<string>();
  let costliest: CostSummary['costliest'] = null;
  let tokens = NO_TOKENS;
  let lowOutputRuns = 0;
  for (const run of runs) {
    const cost = priceRun(run, prices);
    tokens = addTokens(tokens, cost.tokens);
    if (cost.lowOutput) lowOutputRuns++;
    if (cost.costUsd === null) {
      for (const spending of run.ownSpending)
        if (spending.model !== null && priceSpending(spending, prices) === null) unpricedModels.add(spending.model);
    } else {
      dollars.push(cost.costUsd);
      if (costliest === null || cost.costUsd > costliest.usd) costliest = { execution: run.id, usd: cost.costUsd };
    }
  }
  const times = runs.map(({ workMs }) => workMs);
  const medianUsd = median(dollars);
  return {
    runs: runs.length,
    totalUsd: dollars.length > 0 ? roundUsd(sum(dollars)) : null,
    medianUsd: medianUsd === null ? null : roundUsd(medianUsd),
    totalMs: sum(times),
    medianMs: median(times),
    tokens,
    costliest,
    unpricedRuns: runs.length - dollars.length,
    unpricedModels: [...unpricedModels].sort(),
    lowOutputRuns,
    ownPrices: runs.some(({ ownSpending }) => ownSpending.some((spending) => hasOwnPrice(spending, prices))),
  };
}

/** The run that makes the total misleading: it is 40% or more of it, and at least three times the median. */
export function findOutlierRun({ costliest, totalUsd, medianUsd }: CostSummary): CostSummary['costliest'] {
  if (!costliest || !totalUsd || medianUsd === null) return null;
  return costliest.usd >= 0.4 * totalUsd && costliest.usd >= 3 * medianUsd ? costliest : null;
}
