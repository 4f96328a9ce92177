import { memoize } from '../base/memoize.ts';
import type { ModelSpending } from './tokens-by-model.ts';

/** US dollars per million tokens. Cache prices that are left out are the model's usual share of `input`. */
export interface ModelPrice {
  readonly input: number;
  readonly output: number;
  readonly cacheRead?: number | null;
  readonly cacheWrite?: number | null;
  readonly cacheWrite1h?: number | null;
}

/** The user's own prices, by model id. */
export type PriceOverrides = Readonly<Record<string, ModelPrice>>;

interface ListPrice extends ModelPrice {
  readonly cacheRead: number;
  /** How many times as much a reply costs in fast mode, and after a long prompt. */
  readonly fast?: number;
  readonly longPrompt?: number;
}

/** The share of the input price that cached tokens usually cost. */
const CACHE_SHARE = { read: 0.1, write: 1.25, write1h: 2 };

/** A test compares each of these with the cost that the real Claude Code reports. */
export const LIST_PRICES: ReadonlyMap<string, ListPrice> = new Map([
  ['claude-3-5-haiku', { input: 0.8, output: 4, cacheRead: 0.08 }],
  ['claude-haiku-4-5', { input: 1, output: 5, cacheRead: 0.1 }],
  ['claude-haiku-5-5', { input: 0.1, output: 0.5, cacheRead: 0.01, longPrompt: 5 }],
  ['claude-3-5-sonnet', { input: 3, output: 15, cacheRead: 0.3 }],
  ['claude-3-7-sonnet', { input: 3, output: 15, cacheRead: 0.3 }],
  ['claude-sonnet-4', { input: 3, output: 15, cacheRead: 0.3 }],
  ['claude-sonnet-4-5', { input: 3, output: 15, cacheRead: 0.3 }],
  ['claude-sonnet-4-6', { input: 3, output: 15, cacheRead: 0.3 }],
  ['claude-sonnet-5', { input: 2, output: 10, cacheRead: 0.2 }],
  ['claude-sonnet-5-5', { input: 2, output: 10, cacheRead: 0.1 }],
  ['claude-sonnet-5-6', { input: 2, output: 10, cacheRead: 0.1 }],
  ['claude-opus-4', { input: 15, output: 75, cacheRead: 1.5 }],
  ['claude-opus-4-1', { input: 15, output: 75, cacheRead: 1.5 }],
  ['claude-opus-4-5', { input: 5, output: 25, cacheRead: 0.5 }],
  ['claude-opus-4-6', { input: 5, output: 25, cacheRead: 0.5, fast: 6 }],
  ['claude-opus-4-7', { input: 5, output: 25, cacheRead: 0.5, fast: 6 }],
  ['claude-opus-4-8', { input: 5, output: 25, cacheRead: 0.5, fast: 2 }],
  ['claude-opus-5', { input: 5, output: 25, cacheRead: 0.5, fast: 2 }],
  ['claude-opus-5-5', { input: 4, output: 20, cacheRead: 0.2, fast: 2 }],
  ['claude-opus-5-6', { input: 4, output: 20, cacheRead: 0.2, fast: 2 }],
  ['claude-fable-5', { input: 10, output: 50, cacheRead: 1 }],
  ['claude-fable-5-1', { input: 10, output: 50, cacheRead: 0.25 }],
  ['claude-fable-5-2', { input: 8, output: 40, cacheRead: 0.2, fast: 2 }],
  ['claude-mythos-5', { input: 10, output: 50, cacheRead: 1 }],
  ['claude-mythos-5-1', { input: 10, output: 50, cacheRead: 0.25 }],
  ['claude-mythos-5-2', { input: 8, output: 40, cacheRead: 0.2, fast: 2 }],
]);

/** A model's id without what a cloud or a gateway adds to it, its date, or its context size. */
const toPlainModelId = memoize((model: string): string =>
  model
    .trim()
    .toLowerCase()
    .replace(/^.*[./](?=claude-)/, '')
    .replace(/(?<=^claude-.*\d)\.(?=\d)/, '-')
    .replace(/(?<=^claude-.*?)(-0|-latest)?(-v\d)?([-@]\d{8})?(-v\d(:\d)?)?(\[\w+\])?$/, ''),
);

function findOverride(model: string, overrides: PriceOverrides): ModelPrice | undefined {
  if (Object.hasOwn(overrides, model)) return overrides[model];
  for (const id in overrides) if (toPlainModelId(id) === toPlainModelId(model)) return overrides[id];
  return undefined;
}

export function hasOwnPrice({ model }: ModelSpending, overrides: PriceOverrides): boolean {
  return model !== null && findOverride(model, overrides) !== undefined;
}

/** In US dollars. Null for a model with no known price: even a close relative can cost ten times as much. */
export function priceSpending(spending: ModelSpending, overrides: PriceOverrides = {}): number | null {
  if (spending.model === null) return null;
  const list = LIST_PRICES.get(toPlainModelId(spending.model));
  const price = findOverride(spending.model, overrides) ?? list;
  if (!price) return null;
  const readShare = list ? list.cacheRead / list.input : CACHE_SHARE.read;
  const perMillion =
    spending.input * price.input +
    spending.output * price.output +
    spending.cacheRead * (price.cacheRead ?? price.input * readShare) +
    (spending.cacheWrite - spending.cacheWrite1h) * (price.cacheWrite ?? price.input * CACHE_SHARE.write) +
    spending.cacheWrite1h * (price.cacheWrite1h ?? price.input * CACHE_SHARE.write1h);
  const surcharge = ((spending.fast && list?.fast) || 1) * ((spending.longPrompt && list?.longPrompt) || 1);
  return (perMillion * surcharge) / 1e6;
}
