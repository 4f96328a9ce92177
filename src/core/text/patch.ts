import { colorize, stripControlChars, type Terminal, type TextStyle } from './terminal.ts';

const LINE_STYLES: Readonly<Record<string, TextStyle>> = { '-': 'red', '+': 'green', '@': 'cyan' };
const FILE_HEADER = /^(--- (a\/|\/dev\/null)|\+\+\+ (b\/|\/dev\/null))/;

/** A unified diff in colour. */
export function renderPatch(terminal: Terminal, patch: string): string {
  const lines = patch.replace(/\n$/, '').split('\n');
  return lines
    .map((line) => {
      const style = FILE_HEADER.test(line) ? 'bold' : LINE_STYLES[line[0] ?? ''];
      // Tabs stay, since they can be the change.
      const text = line.split('\t').map(stripControlChars).join('\t');
      return style ? colorize(terminal, style, text) : text;
    })
    .join('\n');
}
