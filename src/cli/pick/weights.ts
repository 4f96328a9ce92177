import { EQUAL_WEIGHTS, type Weights } from '../../core/domain/trial-score.ts';
import type { Model } from '../../engine/llm/model.ts';
import { canAsk } from '../ask.ts';
import { weights } from '../battle-flags.ts';
import type { PickFlags } from './flags.ts';
import { insist, say } from './questions.ts';

function readWeights(answer: string): Weights | null {
  try {
    return /^(no?)?$/i.test(answer) ? EQUAL_WEIGHTS : weights(answer);
  } catch {
    return null;
  }
}

/** They apply only to what a judge grades. */
export async function settleWeights(flags: PickFlags, judge: Model): Promise<Weights | undefined> {
  if (flags.weights || flags.yes || !canAsk() || (await judge.payer()) === null) return flags.weights;
  say('Each run is scored on every fact (truth), and on completeness, clarity and its handling of uncertainty.');
  const help = `Write pairs such as truth=3,clarity=0.5. The names are ${Object.keys(EQUAL_WEIGHTS).join(', ')}.`;
  return insist('Should any count for more, such as truth=3? (Enter keeps them equal)', readWeights, help);
}
