import fs from 'node:fs';
import { attemptId } from '../../../agents/attempt-id.ts';
import { digest } from '../../../core/base/digest.ts';
import { asText } from '../../../core/base/json.ts';
import { MAX_TIME } from '../../../core/base/time.ts';
import type { HookLine } from '../../../core/domain/hook-line.ts';
import { type JsonLine, MAX_LINE_BYTES, parseJsonLine, readJsonLines } from '../../../core/system/json-lines.ts';
import { decodeText } from '../../../core/system/read-text.ts';

const MAX_NAME = 300;

/** Accepts any unambiguous way of writing a time, so not 01/02/2026. */
function parseTime(value: unknown): number | null {
  const text = typeof value === 'number' ? String(value) : (asText(value)?.trim() ?? '');
  const number = /^\d{9,13}(\.\d+)?$/.test(text) ? Number(text) : null;
  const clear = /^\d{4}[-/.]\d\d?[-/.]\d|[a-z]{3}.*\b\d{4}\b/i.test(text);
  const at =
    number === null ? (clear ? Date.parse(text) : Number.NaN) : Math.round(number < 1e11 ? number * 1000 : number);
  return at >= 0 && at < MAX_TIME ? at : null;
}

/** What one line of telemetry logs: an invocation, some other event, or nothing that can be understood. */
function parseHookLine(written: Record<string, unknown>): HookLine | 'other' | 'unreadable' {
  const record =
    'event' in written && 'ts' in written && 'skill' in written
      ? written
      : Object.fromEntries(Object.entries(written).map(([key, value]) => [key.trim().toLowerCase(), value]));
  if (asText(record.event)?.trim().toLowerCase() !== 'skill-invoke') return 'other';
  const skill = asText(record.skill)?.trim().replace(/^\//, '').normalize();
  const at = parseTime(record.ts);
  if (!skill || skill.length > MAX_NAME || at === null) return 'unreadable';

  const route = asText(record.source)?.toLowerCase() === 'tool' ? 'model' : 'typed';
  const session = record.session_id === 'unknown' ? null : asText(record.session_id);
  const [call, prompt] = [asText(record.tool_use_id), asText(record.prompt_id)];
  const ownId = call ? attemptId(call) : route === 'typed' && prompt ? digest('typed', prompt, skill) : null;
  const id = ownId ?? digest('line', String(at), skill, route, session ?? '');
  return { id, skill, route, at, session, project: asText(record.cwd), prompt, exact: ownId !== null };
}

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
