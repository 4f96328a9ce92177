import type { Json } from '../base/json.ts';

/** A question to a model, whose answer is JSON in the shape of `schema`. */
export interface ModelRequest {
  readonly system: string;
  readonly prompt: string;
  readonly schema: Json;
  /**
   * Top-level keys without which the reply is still of use. `schema` lists them as required, because a judge command may
   * hand it to a service that accepts no optional key.
   */
  readonly optionalKeys?: readonly string[];
  /** The expected length of the answer, for the estimate alone. */
  readonly answerTokens?: number;
  /** The model may search and read the web, if it `hasWeb`. Set it only with the user's consent. */
  readonly web?: boolean;
}

/**
 * `unavailable` needs a person: no program, no login, no such model. `outage` may pass by itself. `unreadable` is a
 * reply that is no answer, such as prose. `over-budget` was never sent.
 */
export interface ModelFailure {
  readonly kind: 'unavailable' | 'outage' | 'unreadable' | 'over-budget';
  /** The cause, and the next step where there is one. */
  readonly message: string;
}

/** `value` is JSON, but has not been checked against the schema. A failure can cost money too. */
export type ModelAnswer =
  | {
      readonly ok: true;
      readonly value: unknown;
      readonly costUsd: number;
      /** For a `web` request: what its searches returned, and the pages that it opened. */
      readonly webResults?: string;
    }
  | { readonly ok: false; readonly failure: ModelFailure; readonly costUsd: number };

export function failedAnswer(kind: ModelFailure['kind'], message: string, costUsd: number = 0): ModelAnswer {
  return { ok: false, failure: { kind, message }, costUsd };
}

/** The expected size and price of model calls that have not been made yet. */
export interface CostEstimate {
  readonly calls: number;
  readonly usd: number;
}

export function addEstimates(a: CostEstimate, b: CostEstimate): CostEstimate {
  return { calls: a.calls + b.calls, usd: a.usd + b.usd };
}

/** Rounds a sum of prices to a millionth of a dollar, so that JSON shows 0.3 for 0.1 + 0.2. */
export function roundUsd(amount: number): number {
  return Number(amount.toFixed(6));
}

/** "$1.50", and "$0.004" for what would round to nothing. */
export function formatUsd(amount: number): string {
  return `$${amount > 0 && amount < 0.01 ? Number(amount.toPrecision(1)) : amount.toFixed(2)}`;
}
