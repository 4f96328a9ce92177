import { escapeRegExp } from '../../core/base/pattern.ts';
import { REDACTED } from '../../core/redact/redact.ts';

/** A quote that is still open after this many lines is an apostrophe, not a string. */
const MAX_COMMAND_LINES = 40;
const FENCE = /^(```|~~~)/;
const CONTINUES = /(\\|\||&&|\s`)$/;
const CLOSED_PARTS = /\\.|'[^']*'|"(?:\\.|[^"\\])*"|(?:^|\s)#.*/g;

const squeeze = (line: string): string => line.trim().replace(/\s+/g, ' ');

/** Lines without their indentation, which is no part of what they say. */
export function splitUnindentedLines(text: string): string[] {
  return text.split(/\r\n?|\n/).map(squeeze);
}

/** A stored line has its secrets redacted, and the installed line does not. */
function matchLine(stored: string): (line: string) => boolean {
  if (!stored.includes(REDACTED)) return (line) => line === stored;
  const pattern = new RegExp(`^${stored.split(REDACTED).map(escapeRegExp).join('.+')}$`);
  return (line) => pattern.test(line);
}

/** The index of the line after the command that starts at `start`. */
function findCommandEnd(lines: readonly string[], start: number): number {
  for (let end = start + 1; end <= Math.min(lines.length, start + MAX_COMMAND_LINES); end++) {
    const command = lines.slice(start, end).join('\n');
    if (!CONTINUES.test(command) && !/['"]/.test(command.replace(CLOSED_PARTS, ''))) return end;
    if (FENCE.test(lines[end] ?? '')) break;
  }
  return start + 1;
}

/** A line, with the rest of its command if that runs over several lines. An edit to any of them is an edit to it. */
export interface Passage {
  readonly lines: readonly string[];
  /** Where the line itself is among them. */
  readonly offset: number;
}

export function readPassage(lines: readonly string[], line: string): Passage {
  const index = lines.indexOf(squeeze(line));
  const fences = lines.slice(0, Math.max(0, index)).flatMap((each, at) => (FENCE.test(each) ? at : []));
  if (fences.length % 2 === 0) return { lines: [squeeze(line)], offset: 0 };
  for (let start = (fences.at(-1) ?? 0) + 1; ; ) {
    const end = findCommandEnd(lines, start);
    if (end > index) return { lines: lines.slice(start, end), offset: index - start };
    start = end;
  }
}

/** The number, from 1, of the passage's own line in a text. Null when the text lacks the passage. */
export function findPassage(lines: readonly string[], passage: Passage): number | null {
  const matchers = passage.lines.map(matchLine);
  const start = lines.findIndex((_, at) => matchers.every((matches, offset) => matches(lines[at + offset] ?? '')));
  return start < 0 ? null : start + passage.offset + 1;
}
