import fs from 'node:fs';
import type { HookLine } from '../../core/domain/hook-line.ts';
import { type JsonLine, MAX_LINE_BYTES, parseJsonLine, readJsonLines } from '../../core/system/json-lines.ts';
import { decode } from '../../core/system/read-text.ts';
import { hookLineOf } from './telemetry-line.ts';

/** A long file is read in batches of this many lines. */
const STRETCH_LINES = 20_000;

export interface TelemetryStretch {
  readonly lines: readonly HookLine[];
  readonly unreadable: number;
  readonly offset: number;
  readonly more: boolean;
}

/**
 * Windows PowerShell writes UTF-16, and our hook then appends UTF-8 to the same file. Gives the lines of the first
 * part and the offset where it ends.
 */
function readWidePart(fd: number, size: number): { lines: JsonLine[]; end: number } {
  const head = Buffer.alloc(4);
  fs.readSync(fd, head, 0, 4, 0);
  if (size > MAX_LINE_BYTES || decode(head).encoding === 'utf-8') return { lines: [], end: 0 };
  const bytes = Buffer.alloc(size);
  fs.readSync(fd, bytes, 0, size, 0);
  const narrow = bytes.indexOf('{"ts"');
  const end = narrow < 0 ? size : narrow;
  const { text } = decode(bytes.subarray(0, end & ~1));
  return { lines: text.split('\n').map(parseJsonLine), end };
}

export function readTelemetry(fd: number, from: number, size: number): TelemetryStretch {
  const lines: HookLine[] = [];
  let unreadable = 0;
  const take = (line: JsonLine): void => {
    const logged = line.records.map(hookLineOf);
    for (const entry of logged) if (typeof entry !== 'string') lines.push(entry);
    if (line.unreadable || logged.includes('unreadable')) unreadable++;
  };
  const wide = readWidePart(fd, size);
  if (from < wide.end) wide.lines.forEach(take);

  let more = false;
  const offset = readJsonLines(fd, Math.max(from, wide.end), size, (line) => {
    more = lines.length >= STRETCH_LINES;
    if (!more) take(line);
    return !more;
  });
  return { lines, unreadable, offset, more };
}
