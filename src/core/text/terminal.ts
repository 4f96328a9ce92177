import { styleText } from 'node:util';
import { displayWidth, splitToWidth, truncateToWidth } from './width.ts';

export interface Terminal {
  readonly width: number;
  readonly colour: boolean;
  /** Paths below it are shown with `~`. */
  readonly home: string;
}

export type TextStyle = 'bold' | 'dim' | 'red' | 'yellow' | 'green' | 'cyan';

export function colorize(terminal: Terminal, style: TextStyle, text: string): string {
  return terminal.colour ? styleText(style, text, { validateStream: false }) : text;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code starts with a control character
const COLOUR_CODE = /\u001b\[[0-9;]*m/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: control characters are what this finds
const CONTROL_CHAR = /[\u0000-\u0009\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

/** Makes users' text safe to print: colour codes go and control characters are replaced. Line breaks stay. */
export function stripControlChars(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(COLOUR_CODE, '').replaceAll('\t', '  ').replace(CONTROL_CHAR, '\ufffd');
}

/** Users' text on one line, cut to a number of characters. To fit a terminal, use `fitLine`. */
export function toSingleLine(text: string, limit: number = Number.POSITIVE_INFINITY): string {
  const line = stripControlChars(text).replace(/\s+/g, ' ').trim();
  return line.length > limit ? `${line.slice(0, Math.max(1, limit - 1)).replace(/[\ud800-\udbff]$/, '')}…` : line;
}

/** Users' text on one line, cut to a number of terminal columns. */
export function fitLine(text: string, columns: number): string {
  // Measuring is slow, so a long text is shortened first. The longest emoji has under 8 characters per column.
  return truncateToWidth(toSingleLine(text, 8 * columns), columns);
}

export function displayPath(terminal: Terminal, path: string): string {
  const inHome =
    terminal.home.length > 1 && path.startsWith(terminal.home) && /^($|[/\\])/.test(path.slice(terminal.home.length));
  return stripControlChars(inHome ? `~${path.slice(terminal.home.length)}` : path).replaceAll('\n', ' ');
}

/** The home folder as `~`, anywhere in a text. A quoted path is left alone, so a command still works. */
export function shortenHomePaths({ home }: Pick<Terminal, 'home'>, text: string): string {
  return home.length > 1 ? ` ${text}`.replaceAll(` ${home}/`, ' ~/').slice(1) : text;
}

const PATH_OR_URL = /^\W?([~.]*\/|[a-z]+:[/\\])/i;

/**
 * Wraps prose at the terminal's width. A long word, such as a path, stays whole so that it can be copied, but Chinese
 * and Japanese have no spaces and are broken anywhere. wrap-ansi can do only one of the two, and has no hanging indent.
 */
export function wrapText(terminal: Terminal, text: string, indent: string = '', hanging: string = indent): string {
  const columns = terminal.width - Math.max(displayWidth(indent), displayWidth(hanging));
  const splitWord = (word: string): string[] =>
    displayWidth(word) > [...word].length && !PATH_OR_URL.test(word) ? splitToWidth(word, columns) : [word];
  const lines: string[] = [];
  for (const paragraph of stripControlChars(text).split('\n')) {
    const [first = '', ...rest] = paragraph.split(' ').flatMap(splitWord);
    let line = (lines.length === 0 ? indent : hanging) + first;
    for (const word of rest) {
      if (displayWidth(`${line} ${word}`) > terminal.width) {
        lines.push(line.trimEnd());
        line = hanging + word;
      } else line += ` ${word}`;
    }
    lines.push(line.trimEnd());
  }
  return lines.join('\n');
}
