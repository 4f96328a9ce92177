import { escapeRegExp } from '../../core/base/pattern.ts';
import { truncateMiddle, truncationMarker } from '../../core/base/strings.ts';

const MATCHED_WORDS = 12;
/** A shorter cut would save little more than its mark takes. */
const MIN_CUT = 60;

/** Quotes differ from their source in line breaks and quotation marks, so only their first words are looked for. */
function locateQuote(text: string, quote: string): number {
  const exact = quote === '' ? -1 : text.indexOf(quote);
  const words = (quote.match(/[\p{L}\p{N}]+/gu) ?? []).slice(0, MATCHED_WORDS).map(escapeRegExp);
  return exact >= 0 || words.length === 0 ? exact : text.search(new RegExp(words.join('[^\\p{L}\\p{N}]+'), 'u'));
}

/** About `limit` characters of a text: two thirds around the quotes, and the rest from its start and end. Cuts are marked. */
export function excerptAround(text: string, quotes: readonly string[], limit: number): string {
  if (text.length <= limit + MIN_CUT) return text;
  const found = [...new Set(quotes.map((quote) => locateQuote(text, quote)))].filter((at) => at >= 0);
  if (found.length === 0) return truncateMiddle(text, limit);
  const [edge, third] = [Math.floor(limit / 6), Math.floor((limit * 2) / 9 / found.length)];
  const windows = [
    { start: 0, end: edge },
    ...found.map((at) => ({ start: Math.max(0, at - third), end: at + 2 * third })),
    { start: text.length - edge, end: text.length },
  ].sort((a, b) => a.start - b.start);
  let [excerpt, copied] = ['', 0];
  for (const { start, end } of windows) {
    const from = start > copied + MIN_CUT ? start : copied;
    excerpt += (from > copied ? truncationMarker(from - copied) : '') + text.slice(from, Math.max(end, copied));
    copied = Math.max(end, copied);
  }
  return excerpt.replace(/\p{Surrogate}/gu, '');
}
