import { NO_TOKENS } from '../../../core/domain/execution.ts';
import { priceSpending } from '../../../core/domain/price-tokens.ts';
import { DEFAULT_MODEL } from '../../../core/domain/trial.ts';

/** The model that Claude Code 2.1.358 takes for each alias. */
export const MODEL_ALIASES = {
  haiku: 'claude-haiku-5-5',
  sonnet: 'claude-sonnet-5-6',
  opus: 'claude-opus-5-6',
  fable: 'claude-fable-5-2',
} as const;

/** What Claude Code 2.1.358 runs with an API key when no model is chosen. */
const DEFAULT_ALIAS = 'opus';

/** The default model depends on the account, so the model of the user's latest run is the best sign of it. */
export function findUsualModel(latest: string | null): string {
  return latest?.includes('claude-') ? latest : MODEL_ALIASES[DEFAULT_ALIAS];
}

/**
 * What a call is expected to cost, before it reports its own cost. The prompt counts as written to the cache. A budget
 * needs a figure for every model, so one with no known price is estimated like the dearest alias.
 */
export function estimateUsd(model: string, inputTokens: number, outputTokens: number, cacheRead: number = 0): number {
  const plain = { ...NO_TOKENS, fast: false, longPrompt: false, cacheWrite1h: 0, lowOutput: false };
  const priceAs = (id: string): number | null =>
    priceSpending({ ...plain, model: id, cacheWrite: inputTokens, output: outputTokens, cacheRead });
  const named = model === DEFAULT_MODEL ? DEFAULT_ALIAS : model.toLowerCase();
  const [, id = model] = Object.entries(MODEL_ALIASES).find(([alias]) => named.startsWith(alias)) ?? [];
  return priceAs(id) ?? priceAs(MODEL_ALIASES.fable) ?? 0;
}
