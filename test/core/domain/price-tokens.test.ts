import { describe, expect, test } from 'vitest';
import { estimateUsd, MODEL_ALIASES } from '../../../src/agents/claude/headless/estimate-call.ts';
import { LIST_PRICES, type PriceOverrides, priceSpending } from '../../../src/core/domain/price-tokens.ts';
import type { ModelSpending } from '../../../src/core/domain/tokens-by-model.ts';
import { newHome } from '../../support/home.ts';
import { connectClaude, hasClaude } from '../../support/real-claude.ts';

const NOTHING = {
  input: 0,
  output: 0,
  cacheRead: 0,
  cacheWrite: 0,
  cacheWrite1h: 0,
  fast: false,
  longPrompt: false,
  lowOutput: false,
};
const price = (model: string | null, parts: Partial<ModelSpending> = { input: 1e6 }, own?: PriceOverrides) =>
  priceSpending({ ...NOTHING, model, ...parts }, own);

test.each([
  ['claude-haiku-4-5-20251001', 1],
  ['us.anthropic.claude-haiku-4-5-20251001-v1:0', 1],
  ['claude-haiku-4-5@20251001', 1],
  ['anthropic/claude-haiku-4.5', 1],
  ['claude-3-5-sonnet-v2@20241022', 3],
  ['claude-opus-4-6[1m]', 5],
  ['global.anthropic.claude-opus-4-6-v1', 5],
  ['claude-opus-4-0', 15],
  ['claude-opus-4-20250514', 15],
])('%s is known by its plain id', (model, usd) => {
  expect(price(model)).toBe(usd);
});

test.each(['claude-opus-4-9', 'claude-opus-4-10', 'opus', 'my-claude-opus-4-6', 'constructor', null])(
  '%s is not guessed',
  (model) => {
    expect(price(model)).toBeNull();
  },
);

describe("the user's price", () => {
  const own = { 'claude-opus-4-6': { input: 2, output: 4 }, local: { input: 1, output: 1, cacheRead: 0 } };

  test('covers every spelling of the model, and its cache prices follow', () => {
    expect(price('claude-opus-4-6[1m]', { cacheRead: 1e6, cacheWrite: 2e6, cacheWrite1h: 1e6 }, own)).toBeCloseTo(
      0.2 + 2.5 + 4,
    );
  });

  test('prices an unknown model, and may be zero', () => {
    expect(price('local', { output: 1e6, cacheRead: 1e6 }, own)).toBe(1);
  });
});

test('an estimate tells an exact model from its alias', () => {
  expect([estimateUsd('haiku', 0, 1e6), estimateUsd('claude-haiku-4-5', 0, 1e6)]).toEqual([0.5, 5]);
});

describe.skipIf(!hasClaude)('the real Claude Code reports the same cost', () => {
  async function compare(asked: string, model: string, surcharged: boolean) {
    const home = newHome();
    const claude = await connectClaude(home);
    // Without this the client swaps a retired model for its successor.
    home.env.CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP = '1';
    const tokens = {
      input: 1100,
      output: 2300,
      cacheRead: surcharged ? 110_000 : 50_000,
      cacheWrite: 8000,
      cacheWrite1h: 3000,
    };
    const usage = {
      input_tokens: tokens.input,
      output_tokens: tokens.output,
      cache_read_input_tokens: tokens.cacheRead,
      cache_creation_input_tokens: tokens.cacheWrite,
      cache_creation: { ephemeral_5m_input_tokens: 5000, ephemeral_1h_input_tokens: tokens.cacheWrite1h },
      speed: surcharged ? 'fast' : 'standard',
    };
    claude.reply = () => ({ text: 'Done.', usage });
    const result = JSON.parse(await claude.ask('Hello', '--bare', '--model', asked, '--output-format', 'json'));
    // For a model that it does not know, the client makes a guess of its own.
    expect(result.modelUsage).toMatchObject({ [model]: { costBasis: 'list' } });
    expect(price(model, { ...tokens, fast: surcharged, longPrompt: surcharged })).toBeCloseTo(result.total_cost_usd, 8);
  }

  test.each(Object.entries(MODEL_ALIASES))('for the alias %s', (alias, model) => compare(alias, model, false));

  test.each([...LIST_PRICES.keys()])('for %s in fast mode, after a long prompt', (model) =>
    compare(model, model, true),
  );
});
