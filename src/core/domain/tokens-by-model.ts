import { addTokens, type Tokens } from './execution.ts';
import type { ReplyTokens } from './turn.ts';

/** Some models charge more for a reply whose prompt is longer than this. */
const LONG_PROMPT_TOKENS = 100_000;

/** Tokens that share one price. They are stored rather than dollars, so that a changed price applies to old runs. */
export interface ModelSpending extends Tokens {
  /** The exact id. Null when the transcript does not name it. */
  readonly model: string | null;
  readonly fast: boolean;
  readonly longPrompt: boolean;
  /** The part of `cacheWrite` that was cached for an hour. */
  readonly cacheWrite1h: number;
  /** The client recorded too few output tokens for some reply. */
  readonly lowOutput: boolean;
}

/** Adds up the replies that share a price. `usualModel` stands in for replies that were stored without their own. */
export function sumSpendingByModel(replies: readonly ReplyTokens[], usualModel: string | null): ModelSpending[] {
  const totals = new Map<string, ModelSpending>();
  for (const reply of replies) {
    const prompt = reply.input + reply.cacheRead + reply.cacheWrite;
    if (prompt + reply.output === 0) continue;
    const [model, fast, longPrompt] = [reply.model ?? usualModel, reply.fast === true, prompt > LONG_PROMPT_TOKENS];
    const key = `${model} ${fast} ${longPrompt}`;
    const earlier = totals.get(key);
    const { input, output, cacheRead, cacheWrite } = earlier ? addTokens(earlier, reply) : reply;
    const cacheWrite1h = (earlier?.cacheWrite1h ?? 0) + (reply.cacheWrite1h ?? 0);
    const lowOutput = earlier?.lowOutput || reply.lowOutput === true;
    totals.set(key, { model, fast, longPrompt, input, output, cacheRead, cacheWrite, cacheWrite1h, lowOutput });
  }
  return [...totals.values()];
}
