import type StringWidth from 'string-width';
import type WrapAnsi from 'wrap-ansi';

/*
 * These libraries build Unicode tables as they load, which takes longer than most commands do. So each is required at
 * its first use, and text in which every character takes one column never needs them. See scripts/build.mjs.
 */
const stringWidth: typeof StringWidth = (text) => require('string-width').default(text);
const wrapAnsi: typeof WrapAnsi = (...args) => require('wrap-ansi').default(...args);

/** Latin letters, common punctuation and the arrow that marks advice. */
const SINGLE_WIDTH = /^[ -~\u00a0-\u00ac\u00ae-\u02ff\u2010-\u2027\u2192]*$/;

/** How many terminal columns one line takes. An emoji or a Chinese character takes two. */
export function displayWidth(line: string): number {
  return SINGLE_WIDTH.test(line) ? line.length : stringWidth(line);
}

/** Cuts a line that is wider than `columns`, and ends it with an ellipsis. */
export function truncateToWidth(line: string, columns: number): string {
  if (displayWidth(line) <= columns) return line;
  const room = Math.max(1, columns - 1);
  return `${SINGLE_WIDTH.test(line) ? line.slice(0, room) : splitToWidth(line, room)[0]}…`;
}

/** Breaks a line into pieces of at most `columns`, in the middle of a word if need be. */
export function splitToWidth(line: string, columns: number): string[] {
  if (displayWidth(line) <= columns) return [line];
  return wrapAnsi(line, Math.max(2, columns), { hard: true, wordWrap: false, trim: false }).split('\n');
}
