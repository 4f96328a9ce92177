import { addTokens, type Tokens } from './execution.ts';
import type { ReplyTokens } from './turn.ts';

/** What one model was paid for. Tokens are stored rather than dollars, so that a changed price applies to old runs. */
export interface ModelSpending extends Tokens {
  /** The exact id. Null when the transcript does not name it. */
  readonly model: string | null;
  /** The part of `cacheWrite` that was cached for an hour. */
  readonly cacheWrite1h: number;
  /** The client recorded too few output tokens for some reply. */
  readonly lowOutput: boolean;
}

/** One entry for each model that used any tokens. */
export function sumSpendingByModel(replies: readonly Omit<ReplyTokens, 'step'>[]): ModelSpending[] {
  const totals = new Map<string | null, ModelSpending>();
  for (const reply of replies) {
    if (reply.input + reply.output + reply.cacheRead + reply.cacheWrite === 0) continue;
    const model = reply.model ?? null;
    const earlier = totals.get(model);
    const { input, output, cacheRead, cacheWrite } = earlier ? addTokens(earlier, reply) : reply;
    const cacheWrite1h = (earlier?.cacheWrite1h ?? 0) + (reply.cacheWrite1h ?? 0);
    const lowOutput = earlier?.lowOutput || reply.lowOutput === true;
    totals.set(model, { model, input, output, cacheRead, cacheWrite, cacheWrite1h, lowOutput });
  }
  return [...totals.values()];
}
