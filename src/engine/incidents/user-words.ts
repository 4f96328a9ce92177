import { isCorrection, readOpening } from '../../core/domain/correction.ts';
import type { Execution } from '../../core/domain/execution.ts';
import type { InspectedRun } from './detector.ts';

/** Said to a model at work, these object to what it is doing. After a question, they may be only an answer. */
const OBJECTIONS: readonly RegExp[] = [
  /^((oh|uh|um|hey|ok|please|wait)\W+)*(no+(?=$|[,.!:-]| (wait|no|not|that|you|i|just|revert|undo)\b)|nope|can we not|stop|don'?t|do not|never|wrong|not (that|this|there|like|as))\b(?! (forget|worry|mind|need|hurry|when|after|once|if))/,
  /^(wait|hold on|hang on)\W+(let'?s|why|what|you|that)\b|\bi (don'?t|do not) want\b|\bplease (don'?t|do not|stop)\b(?! forget)/,
  /\b(why are you|what are you doing|you('re| are) (not supposed|in the wrong|\w+ing the wrong)|you should(n'?t| not| have)|the wrong \w+)\b/,
  /^(いや|いいえ|だめ|ダメ|ストップ)|(やめて|止めて|(?<!忘れ|気にし)ないで(?!す)|勝手に|ではなく|じゃなく)/,
  /^(아니(?!면)|안 ?돼|그만(?!큼)|멈춰)|(?<!잊|걱정하)지 ?(마(?![가-힣])|마[세요라십]|말[고아자라])|(?<!지 ?)말고/,
  /^(não|nao|pare|para[,!.]|detente|alto[,!.])(?!\p{L})(?! (se )?esque| precisa| sei| tem pressa)|\b(não|nao|no) (quero|quiero|faça|hagas|mexa|toques|uses?)(?!\p{L})|\b(o que você está fazendo|qué estás haciendo)/u,
  /^(不要|不对|停|别)(?!忘|的)|^(nein|non|нет|стоп)(?![\p{L}-])/u,
];

/** The user takes the blame, or has thought of something else. */
const CHANGE_OF_MIND =
  /^(actually|never ?mind|on second thought|sorry|oops|my (bad|mistake)|i forgot|i changed my mind|やっぱ|ごめん|すみません|미안|아 ?맞다|desculp|na verdade|pensando bem|perd[oó]n|mejor)/;

export function isChangeOfMind(message: string): boolean {
  return CHANGE_OF_MIND.test(readOpening(message)) && !isCorrection(message);
}

export function isObjection(message: string): boolean {
  const opening = readOpening(message);
  return !isChangeOfMind(message) && (isCorrection(message) || OBJECTIONS.some((pattern) => pattern.test(opening)));
}

/** How models own up to a mistake. "You're right" is left out: they say it to any suggestion. */
const ADMISSION =
  /\b(i apologi[sz]e|my (apologies|mistake|bad|error)|sorry(?! to hear|,? (but|i can))|i (was wrong|misunderstood|misread|skipped|forgot))\b|申し訳(?!.{0,6}が)|すみません(?!が)|失礼(いた)?しました|見落として|죄송(?!하지만|합니다만)|제 실수|놓쳤|desculp|erro meu|meu erro|disculp|perdón|mi error|lo siento(?!,? (pero|no ))|抱歉|对不起/i;
/** After a run, this is as often politeness about a new question. */
const REGRET = /\bi should(n't| not)? have (\w+ed|been|done|run|read|made|kept|left|written|taken)\b/i;
const ADMISSION_LENGTH = 200;
/** Said to someone who has just stopped the work, this concedes that it was going wrong. */
const CONCESSION =
  /^\W*(you('re| are) (\w+ )?right|(você )?(tem|está) (toda (a )?)?(razão|cert[oa])|tienes (toda la )?razón)|おっしゃる(通|とお)り|ご指摘|맞습니다|말씀하신 대로|你说得对/i;

type Exchange = InspectedRun['execution'];

/** How the model's answer to the message at this step opens. */
function readReply({ steps, nextReply = '' }: Exchange, index: number): string {
  const reply = steps[index + 1];
  return (index === steps.length ? nextReply : reply?.kind === 'say' ? reply.text : '').slice(0, ADMISSION_LENGTH);
}

/** Whether the model answers the message at this step by owning up. That holds however the user put it. */
export function isAdmitted(execution: Exchange, index: number): boolean {
  const reply = readReply(execution, index);
  return ADMISSION.test(reply) || (index < execution.steps.length && REGRET.test(reply));
}

export interface UserMessage {
  readonly index: number;
  readonly text: string;
}

/** What the user said on stopping the run at this step. Null if the run went on, or they said nothing. */
export function findWordsAfter({ steps, next }: Execution, stop: number): UserMessage | null {
  for (let index = stop + 1; index < steps.length; index++) {
    const step = steps[index];
    if (step === undefined || step.agent !== undefined) continue;
    if (step.kind === 'user') return { index, text: step.text };
    if (step.kind === 'say' || (step.kind === 'tool' && !step.failed)) return null;
  }
  return next === null ? null : { index: steps.length, text: next };
}

/** Whether the user's words on stopping a run say that it was going wrong. */
export function isComplaint(execution: Exchange, words: UserMessage | null): boolean {
  if (words === null || isChangeOfMind(words.text)) return false;
  return (
    isObjection(words.text) || isAdmitted(execution, words.index) || CONCESSION.test(readReply(execution, words.index))
  );
}
