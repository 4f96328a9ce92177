import { NO_TOKENS } from '../../../core/domain/execution.ts';
import { priceSpending } from '../../../core/domain/prices.ts';

/** The model that Claude Code 2.1.358 takes for each alias. */
export const MODEL_ALIASES = {
  haiku: 'claude-haiku-5-5',
  sonnet: 'claude-sonnet-5-6',
  opus: 'claude-opus-5-6',
  fable: 'claude-fable-5-2',
} as const;

/**
 * What a call is expected to cost, before it reports its own cost. The prompt counts as written to the cache. A budget
 * needs a figure for every model, so one with no known price is estimated like the dearest alias.
 */
export function estimateUsd(model: string, inputTokens: number, outputTokens: number): number {
  const plain = { ...NO_TOKENS, fast: false, longPrompt: false, cacheWrite1h: 0, lowOutput: false };
  const priceAs = (id: string): number | null =>
    priceSpending({ ...plain, model: id, cacheWrite: inputTokens, output: outputTokens });
  const [, id = model] = Object.entries(MODEL_ALIASES).find(([alias]) => model.toLowerCase().startsWith(alias)) ?? [];
  return priceAs(id) ?? priceAs(MODEL_ALIASES.fable) ?? 0;
}
