import type { Detector } from '../detector.ts';
import { SKILL_WORD } from '../skill-text/wording.ts';

const OPENING_LENGTH = 400;
const DOES_NOT_FIT = new RegExp(
  [
    String.raw`(\bnot|n['’]t) (\w+ )?(what['’]s needed|what you (need|asked)|appl(y|icable)|relevant|(the|a) (right|good) (fit|skill|tool|one))|wrong skill|by mistake`,
    '(該当|適用|適合)し(ません|ない)|(関係|関連)(が|は)?(ありません|ない)|適していません|(맞지|해당하지|적합하지) 않|관련이 없',
    'não (se aplica|é (a )?(adequada|relevante))|no (se )?aplica|no es (la )?(adecuada|relevante)|不适用',
  ].join('|'),
  'i',
);

/** The model's first words after loading the skill say that it is the wrong one. */
export const findMisfit: Detector = ({ execution, skill }) => {
  const [first] = execution.steps;
  if (first?.kind !== 'say') return [];
  const sentences = first.text.slice(0, OPENING_LENGTH).split(/(?<=[.!?])\s|(?<=。)|\n/);
  const quote = sentences.find(
    (each) => SKILL_WORD.test(each) && DOES_NOT_FIT.test(each) && !/\b(steps?|part|section)\b/i.test(each),
  );
  return quote === undefined ? [] : [{ kind: 'misfit', step: 0, quote: quote.trim(), subject: skill.name }];
};
