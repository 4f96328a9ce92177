import { getOrCreate } from '../../../../core/base/maps.ts';
import { stripControlChars } from '../../../../core/text/terminal.ts';

const MARKUP = Symbol('markup');

/** Trusted markup. Only this file can create it. */
export interface Html {
  readonly [MARKUP]: string;
}

type Part = Html | string | number | false | null | undefined | readonly Part[];

/** Most values need no change, and a large page has a hundred thousand of them. */
const PLAIN = /^[\w .,:/%-]*$/;

function escapeHtml(text: string): string {
  return PLAIN.test(text) ? text : stripControlChars(text).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

function renderPart(part: Part): string {
  if (part === false || part === null || part === undefined) return '';
  if (typeof part === 'number') return `${Math.round(part * 10) / 10}`;
  if (typeof part === 'string') return escapeHtml(part);
  return MARKUP in part ? part[MARKUP] : part.map(renderPart).join('');
}

const trimmedTemplates = new WeakMap<TemplateStringsArray, readonly string[]>();

/** Every value is escaped, for text and for quoted attributes, unless it came from this tag. */
export function html(strings: TemplateStringsArray, ...parts: readonly Part[]): Html {
  const pieces = getOrCreate(trimmedTemplates, strings, () => strings.map((piece) => piece.replace(/\n\s*/g, '\n')));
  return { [MARKUP]: pieces.reduce((result, piece, index) => result + renderPart(parts[index - 1]) + piece) };
}

/** For the page's style sheet and script. It takes no values, so nothing of a user's can get in. */
export function rawHtml(strings: TemplateStringsArray): Html {
  return { [MARKUP]: strings.raw.join('') };
}

export function htmlToString(markup: Html): string {
  return markup[MARKUP];
}
