import { truncateMiddle } from '../base/strings.ts';
import { HOUR, MINUTE } from '../base/time.ts';
import type { Turn } from './turn.ts';

/** A longer request says for itself what it is about. */
export const MAX_DEPENDENT_REQUEST = 500;
export const MAX_BEFORE = 3000;

/** Advice or a list of options often follows the question, so more than the last line is read. */
const CLOSING_LENGTH = 400;
const MAX_OPTIONS_LENGTH = 2000;
/** A message that is sent again after Esc is often changed near its end. */
const REPEATED_LENGTH = 40;

/** Latin, full-width, Arabic, Ethiopic and Armenian marks, and the Greek one and Japanese "ka", which look like others. */
const QUESTION = /\?(?![\w=.:?])|[？؟፧՞\u037e]|\p{Script=Greek};\s*$|か。/mu;
const OPTION_LINE = /^[\s*#>-]*(?:\w+ )?\(?(\p{Nd}{1,2}|[A-Ea-e])[.):．、]/gmu;
/** "2", "B) but keep the tests", "1 and 3". */
const CHOICE = /^\(?(?:\p{Nd}{1,2}|[A-E])(?:$|[.),:、](?!\p{Nd})|\s.{0,12}$)|^[a-e][.)]?$/u;
/** "4 seems right", "I think B)", "go with option 2". */
const NAMED_OPTION = /^\p{Nd}\s|^.{0,30}(?:\s\(?[A-E]\)|\s#\p{Nd}\b|[Oo]ption [\p{Nd}A-E]\b)/u;

const YES =
  'y|yes|yeah|yep|yup|sure|sí|sim|oui|ja|sì|tak|evet|да|네|예|응|continue|proceed|go ahead|go on|keep going|carry on|' +
  'do it|retry|try again|resume|continúa|continua|continuar|sigue|prossiga|weiter|продолжай';
const YES_WITHOUT_SPACES = 'はい|続け|続き|進めて|お願い|继续|繼續|好的|是的|可以|계속|진행';
/** "OK" opens a new subject as often as it agrees, so it counts only when nothing else follows. */
const GO_AHEAD = new RegExp(
  `^(?:(?:ok(?:ay)?|please|let'?s)[\\s,.]+)*(?:(?:${YES})(?!\\p{L})|${YES_WITHOUT_SPACES})`,
  'iu',
);

/** Lengths are in UTF-8 bytes, which say about as much in a dense script as in a Latin one. */
const REPLY_SIZES = { brief: 25, short: 80, message: 1000 } as const;

/** How a turn ended and how the user's next message reads, from form rather than meaning. */
export interface TurnExchange {
  /** The closing reply holds a question. */
  readonly asked: boolean;
  /** It ends with numbered or lettered options. */
  readonly listedOptions: boolean;
  readonly size: keyof typeof REPLY_SIZES | 'pasted';
  /** The message picks an option or says to go on. */
  readonly agrees: boolean;
  /** It opens with the label of an option, and goes on to discuss it. */
  readonly namesOption: boolean;
  readonly asksBack: boolean;
  /** It says again what the turn before was asked. */
  readonly repeats: boolean;
  readonly pause: 'none' | 'break' | 'long';
}

function closingText(turn: Turn): string {
  const last = turn.steps.findLast(({ kind }) => kind === 'say' || kind === 'tool');
  return last?.kind === 'say' ? last.text.replace(/```[\s\S]*?```|`[^`\n]*`/g, '').trimEnd() : '';
}

/** Where the options that close a reply start, or its length if it has none. */
function findOptionsStart(text: string): number {
  const from = Math.max(0, text.length - MAX_OPTIONS_LENGTH);
  const options = [...text.slice(from).matchAll(OPTION_LINE)];
  const first = options.slice(0, -1).findLast(([, label]) => /^[1１a]$/i.test(label ?? ''));
  return first ? from + first.index : text.length;
}

/** Whether the model's closing reply puts a question, at its end or just above a list of options. */
export function endsOnQuestion(turn: Turn): boolean {
  const text = closingText(turn);
  const options = findOptionsStart(text);
  return [text.length, options].some((end) => QUESTION.test(text.slice(Math.max(0, end - CLOSING_LENGTH), end)));
}

/** A request and the model's closing reply, as the text of `Execution.before`. */
export function formatExchange(request: string, reply: string): string {
  return [request && `User: ${request}`, reply && `Model: ${reply}`].filter(Boolean).join('\n\n');
}

/** The end of the exchange in `earlier`, if the request of `turn` may refer to it. */
export function describeBefore(earlier: Turn | null, turn: Turn): string | undefined {
  if (earlier === null || turn.request.length > MAX_DEPENDENT_REQUEST) return undefined;
  const reply = earlier.steps.findLast((step) => step.kind === 'say')?.text ?? '';
  return truncateMiddle(formatExchange(earlier.promptBy ? '' : earlier.request, reply), MAX_BEFORE) || undefined;
}

export function describeExchange(turn: Turn, next: Turn): TurnExchange {
  const text = closingText(turn);
  const [message, earlier] = [next.request.normalize('NFKC').trim(), turn.request.normalize('NFKC').trim()];
  const bytes = Buffer.byteLength(message);
  const sizes = ['brief', 'short', 'message'] as const;
  const gap = next.at - turn.lastAt;
  return {
    asked: endsOnQuestion(turn),
    listedOptions: findOptionsStart(text) < text.length,
    size: sizes.find((size) => bytes <= REPLY_SIZES[size]) ?? 'pasted',
    agrees: bytes <= REPLY_SIZES.message && (CHOICE.test(message) || GO_AHEAD.test(message)),
    namesOption: NAMED_OPTION.test(message),
    asksBack: QUESTION.test(message),
    repeats: earlier !== '' && message.startsWith(earlier.slice(0, REPEATED_LENGTH)),
    pause: gap < 15 * MINUTE ? 'none' : gap < 2 * HOUR ? 'break' : 'long',
  };
}
