import { stripControlChars, toSingleLine } from './terminal.ts';

/** Users' text on one line, safe in a paragraph, a heading or a table cell. */
export function markdownText(text: string): string {
  return toSingleLine(text)
    .replace(/[\\`*[\]|~]|(?<![\p{L}\d])_|_(?![\p{L}\d])|^[#+-]/gu, '\\$&')
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
}

function backticksToEnclose(text: string, minLength: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), minLength));
}

/** Users' text as inline code, outside tables. */
export function markdownCode(text: string): string {
  const ticks = backticksToEnclose(text, 1);
  const space = ticks.length > 1 ? ' ' : '';
  return `${ticks}${space}${toSingleLine(text)}${space}${ticks}`;
}

/** Users' text as a fenced block that nothing in it can close. */
export function markdownBlock(text: string, language: string = 'text'): string {
  const fence = backticksToEnclose(text, 3);
  return `${fence}${language}\n${stripControlChars(text).trimEnd()}\n${fence}`;
}

/** Escapes every cell. */
export function markdownTable(titles: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string => `| ${cells.map(markdownText).join(' | ')} |`;
  return [line(titles), `|${'---|'.repeat(titles.length)}`, ...rows.map(line)].join('\n');
}
