import fs from 'node:fs';
import { isRecord, parseJson } from '../base/json.ts';

/** A longer line is skipped and counted. Real ones, with images and PDFs in them, stay far below. */
export const MAX_LINE_BYTES = 32 * 1024 * 1024;
/** Small enough to stay in the processor's cache while its lines are parsed. */
const CHUNK_BYTES = 256 * 1024;
const NEWLINE = 0x0a;

export interface JsonLine {
  readonly records: readonly Record<string, unknown>[];
  /** Whether it held anything besides whole records and blank space. */
  readonly unreadable: boolean;
}

/** The index of the brace that matches the one at `from`, searching in either direction, or -1. */
function findMatchingBrace(text: string, from: number, direction: 1 | -1): number {
  let depth = 0;
  let quoted = false;
  for (let at = from; at >= 0 && at < text.length; at += direction) {
    const character = text[at];
    if (character === '"') {
      let slashes = 0;
      while (text[at - 1 - slashes] === '\\') slashes++;
      if (slashes % 2 === 0) quoted = !quoted;
    } else if (!quoted && (character === '{' || character === '}')) {
      depth += character === '{' ? 1 : -1;
      if (depth === 0) return at;
    }
  }
  return -1;
}

/** Finds the complete records on a line that two processes wrote at once, or that a crash cut short. */
function recoverRecords(line: string): JsonLine {
  const front: Record<string, unknown>[] = [];
  const back: Record<string, unknown>[] = [];
  let rest = line.trim();
  while (rest.startsWith('{')) {
    const end = findMatchingBrace(rest, 0, 1) + 1;
    const record = parseJson(rest.slice(0, end));
    if (!isRecord(record)) break;
    front.push(record);
    rest = rest.slice(end).trim();
  }
  while (rest.endsWith('}')) {
    const start = findMatchingBrace(rest, rest.length - 1, -1);
    // An object that follows a key is part of the incomplete record.
    const record = start < 0 || rest.endsWith('":', start) ? undefined : parseJson(rest.slice(start));
    if (!isRecord(record)) break;
    back.push(record);
    rest = rest.slice(0, start).trim();
  }
  return { records: [...front, ...back.reverse()], unreadable: rest !== '' };
}

export function parseJsonLine(line: string): JsonLine {
  const record = parseJson(line);
  return isRecord(record) ? { records: [record], unreadable: false } : recoverRecords(line);
}

/** May read a line more cheaply than by parsing all of it, or give null. */
export type FastLineParser = (bytes: Buffer, start: number, end: number) => JsonLine | null;

/** Buffers are used again. `visit` may read lines too, and then needs another. */
const spareBuffers: Buffer[] = [];

/**
 * Reads JSON lines between two byte offsets, in bounded memory. `visit` gets each with the offset at which it starts,
 * and returns false to stop before it. Returns the offset to resume from. A last line without its newline is
 * left for later, unless it is already complete.
 */
export function readJsonLines(
  fd: number,
  from: number,
  to: number,
  visit: (line: JsonLine, offset: number) => boolean,
  shortcut: FastLineParser = () => null,
): number {
  const buffer = spareBuffers.pop() ?? Buffer.allocUnsafe(CHUNK_BYTES);
  try {
    return readLinesThrough(buffer, { fd, from, to }, visit, shortcut);
  } finally {
    spareBuffers.push(buffer);
  }
}

function readLinesThrough(
  firstBuffer: Buffer,
  { fd, from, to }: { readonly fd: number; readonly from: number; readonly to: number },
  visit: (line: JsonLine, offset: number) => boolean,
  shortcut: FastLineParser,
): number {
  let buffer = firstBuffer;
  let lineOffset = from;
  let buffered = 0;
  let tooLong = false;

  for (let position = from; position < to; ) {
    if (buffered === buffer.length) {
      if (buffered >= MAX_LINE_BYTES) [buffered, tooLong] = [0, true];
      else buffer = Buffer.concat([buffer], buffered * 2);
    }
    const read = fs.readSync(fd, buffer, buffered, Math.min(buffer.length - buffered, to - position), position);
    if (read === 0) break;
    position += read;
    const filled = buffer.subarray(0, buffered + read);
    let start = 0;
    for (let end = filled.indexOf(NEWLINE, buffered); end >= 0; end = filled.indexOf(NEWLINE, start)) {
      const line = tooLong
        ? { records: [], unreadable: true }
        : (shortcut(filled, start, end) ?? parseJsonLine(filled.toString('utf8', start, end)));
      if (!visit(line, lineOffset)) return lineOffset;
      tooLong = false;
      start = end + 1;
      lineOffset = position - (filled.length - start);
    }
    buffered = filled.copy(buffer, 0, start);
  }
  if (buffered === 0 || tooLong) return lineOffset;
  const last = parseJsonLine(buffer.toString('utf8', 0, buffered));
  return !last.unreadable && visit(last, lineOffset) ? lineOffset + buffered : lineOffset;
}
