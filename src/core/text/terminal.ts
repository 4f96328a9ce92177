import { styleText } from 'node:util';

/** What the text is written for. */
export interface Terminal {
  readonly width: number;
  readonly colour: boolean;
  /** Paths below it are shown with `~`. */
  readonly home: string;
}

export type Style = 'bold' | 'dim' | 'red' | 'yellow' | 'green' | 'cyan';

export function paint(terminal: Terminal, style: Style, text: string): string {
  return terminal.colour ? styleText(style, text, { validateStream: false }) : text;
}

/** Users' text with nothing left in it that a terminal would obey. Line breaks stay. */
export function inert(text: string): string {
  return (
    text
      .replace(/\r\n?/g, '\n')
      // biome-ignore lint/suspicious/noControlCharactersInRegex: control characters are what this removes
      .replace(/\u001b\[[0-9;]*m/g, '')
      .replaceAll('\t', '  ')
      // biome-ignore lint/suspicious/noControlCharactersInRegex: control characters are what this removes
      .replace(/[\u0000-\u0009\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g, '\ufffd')
  );
}

/** Users' text on one line, cut to a length. */
export function oneLine(text: string, limit: number = Number.POSITIVE_INFINITY): string {
  const line = inert(text).replace(/\s+/g, ' ').trim();
  return line.length > limit ? `${line.slice(0, Math.max(1, limit - 1)).replace(/[\ud800-\udbff]$/, '')}…` : line;
}

export function shownPath(terminal: Terminal, path: string): string {
  const inHome =
    terminal.home.length > 1 && path.startsWith(terminal.home) && /^($|[/\\])/.test(path.slice(terminal.home.length));
  return inert(inHome ? `~${path.slice(terminal.home.length)}` : path).replaceAll('\n', ' ');
}

/** Wraps prose at the terminal's width. A long word, such as a path, stays whole so that it can be copied. */
export function wrap(terminal: Terminal, text: string, indent: string = '', hanging: string = indent): string {
  const lines: string[] = [];
  for (const paragraph of inert(text).split('\n')) {
    let line = lines.length === 0 ? indent : hanging;
    let empty = true;
    for (const word of paragraph.split(' ')) {
      if (!empty && line.length + 1 + word.length > terminal.width) {
        lines.push(line.trimEnd());
        line = hanging + word;
      } else line += empty ? word : ` ${word}`;
      empty = false;
    }
    lines.push(line.trimEnd());
  }
  return lines.join('\n');
}
