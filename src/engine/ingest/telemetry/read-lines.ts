import fs from 'node:fs';
import type { HookLine } from '../../../core/domain/hook-line.ts';
import { type JsonLine, MAX_LINE_BYTES, parseJsonLine, readJsonLines } from '../../../core/system/json-lines.ts';
import { decodeText } from '../../../core/system/read-text.ts';
import { parseHookLine } from './parse-line.ts';

/** A long file is read in batches of this many lines. */
const BATCH_LINES = 20_000;

export interface TelemetryBatch {
  readonly lines: readonly HookLine[];
  readonly unreadable: number;
  readonly offset: number;
  readonly more: boolean;
}

/**
 * Windows PowerShell writes UTF-16, and our hook then appends UTF-8 to the same file. Gives the lines of the first
 * part and the offset where it ends.
 */
function readUtf16Part(fd: number, size: number): { lines: JsonLine[]; end: number } {
  const head = Buffer.alloc(4);
  fs.readSync(fd, head, 0, 4, 0);
  if (size > MAX_LINE_BYTES || decodeText(head).encoding === 'utf-8') return { lines: [], end: 0 };
  const bytes = Buffer.alloc(size);
  fs.readSync(fd, bytes, 0, size, 0);
  const utf8Start = bytes.indexOf('{"ts"');
  const end = utf8Start < 0 ? size : utf8Start;
  const { text } = decodeText(bytes.subarray(0, end & ~1));
  return { lines: text.split('\n').map(parseJsonLine), end };
}

export function readTelemetry(fd: number, from: number, size: number): TelemetryBatch {
  const lines: HookLine[] = [];
  let unreadable = 0;
  const take = (line: JsonLine): void => {
    const logged = line.records.map(parseHookLine);
    for (const entry of logged) if (typeof entry !== 'string') lines.push(entry);
    if (line.unreadable || logged.includes('unreadable')) unreadable++;
  };
  const utf16 = readUtf16Part(fd, size);
  if (from < utf16.end) utf16.lines.forEach(take);

  let more = false;
  const offset = readJsonLines(fd, Math.max(from, utf16.end), size, (line) => {
    more = lines.length >= BATCH_LINES;
    if (!more) take(line);
    return !more;
  });
  return { lines, unreadable, offset, more };
}
