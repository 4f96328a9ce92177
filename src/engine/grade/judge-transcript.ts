import { collectStrings, isRecord, type Json } from '../../core/base/json.ts';
import { truncateMiddle } from '../../core/base/strings.ts';
import type { Execution, Step } from '../../core/domain/execution.ts';

/** About 40,000 tokens. A longer run is shortened towards this. */
const TARGET_LENGTH = 120_000;
/** Still fits a context of 200,000 tokens. */
const MAX_LENGTH = 500_000;
/** The length of the marker that replaces cut text. A shorter cut would save nothing. */
const MARK_LENGTH = 40;

/** How much is kept of each tool result, of each value given to a tool, and of each message. */
interface Limits {
  readonly output: number;
  readonly input: number;
  readonly message: number;
}

/** From no cuts to the deepest. Tool results are cut first, and messages last. */
function* limitsToTry(): Generator<Limits> {
  const whole = Number.POSITIVE_INFINITY;
  yield { output: whole, input: whole, message: whole };
  for (let size = 64_000; size > 10; size = Math.floor(size * 0.7)) {
    yield { output: size < 60 ? 0 : size, input: Math.max(120, size * 3), message: Math.max(200, size * 8) };
  }
}

function truncate(text: string, limit: number): string {
  return text.length > limit + MARK_LENGTH ? truncateMiddle(text, limit).trim() : text;
}

/** Each value is cut by itself, so that a file's content never pushes out its path. */
function formatToolInput(input: Json, limit: number): string {
  const shown = (value: unknown): string => truncate(typeof value === 'string' ? value : JSON.stringify(value), limit);
  if (!isRecord(input)) return shown(input);
  return Object.entries(input)
    .map(([key, value]) => `${key}: ${shown(value)}`)
    .join('\n');
}

function render({ request, steps, ended }: Execution, mark: string, limits: Limits): string {
  const agents = [...new Set(steps.flatMap(({ agent }) => agent ?? []))];
  const closing = steps.findLast(({ kind, agent }) => kind === 'say' && agent === undefined);
  // The request and the closing reply are what most assertions are about.
  const generous = Math.max(limits.message, 20_000);
  const part = (step: Step): string => {
    const by = step.agent === undefined ? '' : ` (sub-agent ${agents.indexOf(step.agent) + 1})`;
    if (step.kind === 'tool') {
      const result = `${mark} ${step.failed ? 'failed' : 'result'}\n${truncate(step.output, limits.output)}`;
      return `${mark} tool ${step.name}${by}\n${formatToolInput(step.input, limits.input)}\n${result}`;
    }
    const speaker = step.kind === 'say' ? 'assistant' : 'user';
    return `${mark} ${speaker}${by}\n${truncate(step.text, step === closing ? generous : limits.message)}`;
  };
  return [`${mark} user\n${truncate(request, generous)}`, ...steps.map(part), `${mark} ended: ${ended}`].join('\n');
}

/**
 * The execution as a judge reads it, each part headed by `mark`. Every step stays, and every cut is marked.
 * Null when even the deepest cuts leave it too long.
 */
export function formatJudgeTranscript(execution: Execution, mark: string): string | null {
  let text = '';
  for (const limits of limitsToTry()) {
    text = render(execution, mark, limits);
    if (text.length <= TARGET_LENGTH) break;
  }
  return text.length <= MAX_LENGTH ? text : null;
}

/** Models change line breaks and the style of quotation marks when they copy. */
function normalizeQuote(text: string): string {
  return text.normalize('NFC').replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/\s+/g, ' ').trim();
}

/** Returns a test for whether a quote occurs in one part of the execution, ignoring the headings that we add. */
export function createQuoteFinder({ request, steps }: Execution): (quote: string) => boolean {
  const listParts = (step: Step): string[] => {
    if (step.kind !== 'tool') return [step.text];
    const asShown = `${step.name}\n${formatToolInput(step.input, Number.POSITIVE_INFINITY)}`;
    return [asShown, JSON.stringify(step.input), ...collectStrings(step.input), step.output];
  };
  return createTextQuoteFinder([request, ...steps.flatMap(listParts)]);
}

/** Returns a test for whether a quote occurs in one of these texts. */
export function createTextQuoteFinder(texts: readonly string[]): (quote: string) => boolean {
  const parts = texts.map(normalizeQuote);
  return (quote) => {
    const whole = normalizeQuote(quote);
    const unwrapped = whole
      .replace(/^(["'`])(.*)\1$/, '$2')
      .replace(/^(\.{3}|…)|(\.{3}|…)$/g, '')
      .trim();
    return parts.some((part) => part.includes(whole) || (unwrapped !== '' && part.includes(unwrapped)));
  };
}
