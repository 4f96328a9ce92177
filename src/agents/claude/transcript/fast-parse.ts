import { isRecord, parseJson } from '../../../core/base/json.ts';
import type { JsonLine } from '../../../core/system/json-lines.ts';

const WORTHWHILE_BYTES = 2500;
const CLOSING_BRACE = 0x7d;
// Quotes inside a JSON string are escaped, so these match keys only. A rare first letter makes the search quick.
const KEY_START = ',"tool';
const KEY_END = Buffer.from('UseResult":{');
const ANOTHER_RECORD = Buffer.from('Uuid":');
const AGENT = Buffer.from('agentId":');
const RECORD_START = '{"parentUuid":';
const HEAD_BYTES = 512;
const NOTHING: JsonLine = { records: [], unreadable: false };

/** A running tool's output so far, written again every second. Its result follows in a record of its own. */
function isToolProgress(bytes: Buffer, start: number, end: number): boolean {
  const head = bytes.toString('latin1', start, Math.min(end, start + HEAD_BYTES));
  const nested = head.indexOf('{', 1);
  return (
    head.startsWith(RECORD_START) &&
    head.endsWith('"type":"progress","data":', nested) &&
    /^\{"type":"(?:bash|hook|mcp)_progress"/.test(head.slice(nested)) &&
    !bytes.subarray(start + nested, end).includes(ANOTHER_RECORD)
  );
}

/**
 * A third of a transcript's bytes are a second copy of each tool result, under `toolUseResult`. All that we need of
 * such a record comes before it, unless it names a sub-agent, so the copy is left unparsed. Null in any doubt.
 */
function withoutResultCopy(line: Buffer): JsonLine | null {
  const found = line.indexOf(KEY_END);
  const cut = found - KEY_START.length;
  if (cut < 0 || line.toString('latin1', cut, found) !== KEY_START) return null;
  if (line.includes(ANOTHER_RECORD, found) || line.includes(AGENT, found)) return null;
  const record = parseJson(`${line.toString('utf8', 0, cut)}}`);
  const whole = isRecord(record) && record.type === 'user' && record.message && record.uuid && record.timestamp;
  return whole ? { records: [record], unreadable: false } : null;
}

/** Reads a line without parsing its irrelevant parts, where that is safe and saves time. Otherwise null. */
export function fastParse(bytes: Buffer, start: number, end: number): JsonLine | null {
  if (bytes[end - 1] !== CLOSING_BRACE) return null;
  if (isToolProgress(bytes, start, end)) return NOTHING;
  return end - start < WORTHWHILE_BYTES ? null : withoutResultCopy(bytes.subarray(start, end));
}
