/**
 * US dollars per million tokens, set to agree with the cost that Claude Code 2.1.358 reports for each alias.
 * They serve for estimates only: what is counted is the cost that a run reports.
 */
const PRICES = {
  haiku: { input: 0.1, output: 0.5 },
  sonnet: { input: 2, output: 10 },
  opus: { input: 4, output: 20 },
  fable: { input: 8, output: 40 },
} as const;

/** Claude Code writes its prompts to the cache, which costs a quarter more than plain input. */
const CACHE_WRITE = 1.25;

/** An unknown model is priced like the most expensive known one. */
export function estimateUsd(model: string, inputTokens: number, outputTokens: number): number {
  const [, price = PRICES.fable] =
    Object.entries(PRICES).find(([family]) => model.toLowerCase().includes(family)) ?? [];
  return (inputTokens * price.input * CACHE_WRITE + outputTokens * price.output) / 1e6;
}
