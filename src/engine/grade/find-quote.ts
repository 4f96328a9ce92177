import { collectStrings } from '../../core/base/json.ts';
import type { Execution, Step } from '../../core/domain/execution.ts';
import { formatToolInput } from './judge-transcript.ts';

const CUT_MARK = /\[(?:\.{3}|…) ?\d+ characters cut ?(?:\.{3}|…)\]/;
const ESCAPED: Readonly<Record<string, string>> = { n: ' ', r: ' ', t: ' ' };

/** Models change line breaks and the style of quotation marks when they copy. */
function normalize(text: string): string {
  return text.normalize('NFC').replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/\s+/g, ' ').trim();
}

/** Tools often print JSON, and a model quotes the text that it stands for. */
function unescapeJson(text: string): string {
  return text.replace(/\\(?:u([\da-f]{4})|(["\\/nrt]))/gi, (_, code: string | undefined, sign: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPED[sign] ?? sign),
  );
}

function listSpellings(text: string): string[] {
  return (text.includes('\\') ? [text, unescapeJson(text)] : [text]).map(normalize);
}

function holdsInOrder(text: string, pieces: readonly string[]): boolean {
  let from = 0;
  return pieces.every((piece) => {
    const at = text.indexOf(piece, from);
    from = at + piece.length;
    return at >= 0;
  });
}

/** The ways to read a quote, each as the pieces between our cut marks. */
function listReadings(quote: string): string[][] {
  const unwrap = (text: string): string => text.replace(/^(["'`])(.*)\1$/, '$2').replace(/^(\.{3}|…)|(\.{3}|…)$/g, '');
  return listSpellings(quote)
    .flatMap((whole) => [whole, unwrap(whole)])
    .map((text) => text.split(CUT_MARK).flatMap((piece) => piece.trim() || []))
    .filter((pieces) => pieces.length > 0);
}

/** Returns a test for whether a quote occurs in one of these texts. */
export function createTextQuoteFinder(texts: readonly string[]): (quote: string) => boolean {
  const parts = texts.flatMap(listSpellings);
  return (quote) => listReadings(quote).some((pieces) => parts.some((part) => holdsInOrder(part, pieces)));
}

/** The parts of a step that can be quoted. The headings that we add are not among them. */
export function listQuotableTexts(step: Step): string[] {
  if (step.kind !== 'tool') return [step.text];
  const asShown = `${step.name}\n${formatToolInput(step.input, Number.POSITIVE_INFINITY)}`;
  return [asShown, JSON.stringify(step.input), ...collectStrings(step.input), step.output];
}

/** Returns a test for whether a quote occurs in one part of the execution. */
export function createQuoteFinder({ before = '', request, steps }: Execution): (quote: string) => boolean {
  return createTextQuoteFinder([before, request, ...steps.flatMap(listQuotableTexts)]);
}
