import { EQUAL_WEIGHTS, type ScoreWeights } from '../../core/domain/trial-score.ts';
import type { Model } from '../../engine/llm/model.ts';
import { parseWeights, WEIGHTS_HELP } from '../flags/battle.ts';
import type { PickFlags } from '../flags/pick.ts';
import { canAsk } from '../terminal/ask.ts';
import { askUntilValid, say } from './questions.ts';

function readWeights(answer: string): ScoreWeights | null {
  try {
    return /^(no?)?$/i.test(answer) ? EQUAL_WEIGHTS : parseWeights(answer);
  } catch {
    return null;
  }
}

/** Weights apply only to what a judge grades, so there is no question without one. */
export async function askForWeights(flags: PickFlags, judge: Model): Promise<ScoreWeights | undefined> {
  if (flags.weights || flags.yes || !canAsk() || (await judge.payer()) === null) return flags.weights;
  say('Each run is scored on every fact (truth), and on completeness, clarity and its handling of uncertainty.');
  return askUntilValid(
    'Should any count for more, such as truth=3? (Enter keeps them equal)',
    readWeights,
    WEIGHTS_HELP,
  );
}
