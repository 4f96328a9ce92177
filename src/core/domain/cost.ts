import { median } from '../stats/median.ts';
import { sum } from '../stats/sum.ts';
import { addTokens, NO_TOKENS, type Tokens } from './execution.ts';
import { hasOwnPrice, type PriceOverrides, priceSpending } from './prices.ts';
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
  const parts = ownSpending.map((spending) => priceSpending(spending, prices));
  return {
    costUsd: parts.every((usd) => usd !== null) ? roundUsd(sum(parts)) : null,
    tokens: ownSpending.reduce<Tokens>(addTokens, NO_TOKENS),
    workMs,
    lowOutput: ownSpending.some(({ lowOutput }) => lowOutput),
  };
}

export function summarizeCost(summaries: Iterable<CostedRun>, prices: PriceOverrides): CostSummary {
  const runs = Array.from(summaries, (run) => ({ id: run.id, ownSpending: run.ownSpending, ...priceRun(run, prices) }));
  const priced = runs.flatMap(({ id, costUsd }) => (costUsd === null ? [] : { execution: id, usd: costUsd }));
  const [dollars, times] = [priced.map(({ usd }) => usd), runs.map(({ workMs }) => workMs)];
  const unpriced = runs
    .flatMap(({ costUsd, ownSpending }) => (costUsd === null ? ownSpending : []))
    .filter((spending) => priceSpending(spending, prices) === null);
  const medianUsd = median(dollars);
  return {
    runs: runs.length,
    totalUsd: priced.length > 0 ? roundUsd(sum(dollars)) : null,
    medianUsd: medianUsd === null ? null : roundUsd(medianUsd),
    totalMs: sum(times),
    medianMs: median(times),
    tokens: runs.map(({ tokens }) => tokens).reduce(addTokens, NO_TOKENS),
    costliest: priced.toSorted((a, b) => b.usd - a.usd)[0] ?? null,
    unpricedRuns: runs.length - priced.length,
    unpricedModels: [...new Set(unpriced.flatMap(({ model }) => model ?? []))].sort(),
    lowOutputRuns: runs.filter(({ lowOutput }) => lowOutput).length,
    ownPrices: runs.some(({ ownSpending }) => ownSpending.some((spending) => hasOwnPrice(spending, prices))),
  };
}

/** The run that makes the total misleading: it is 40% or more of it, and at least three times the median. */
export function findOutlierRun({ costliest, totalUsd, medianUsd }: CostSummary): CostSummary['costliest'] {
  if (!costliest || !totalUsd || medianUsd === null) return null;
  return costliest.usd >= 0.4 * totalUsd && costliest.usd >= 3 * medianUsd ? costliest : null;
}
