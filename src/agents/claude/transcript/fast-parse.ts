import { isRecord, parseJson } from '../../../core/base/json.ts';
import { tryOr } from '../../../core/base/user-error.ts';
import type { JsonLine } from '../../../core/system/json-lines.ts';

const WORTHWHILE_BYTES = 2500;
const [OPENING_BRACE, CLOSING_BRACE] = [0x7b, 0x7d];
const NOTHING: JsonLine = { records: [], unreadable: false };

/** Some JSON to look for. Quotes inside a JSON string are escaped, so each of these matches keys only. */
interface Marker {
  readonly bytes: Buffer;
  /** The search is for a few bytes from its first capital on, because a rare first letter makes that quick. */
  readonly rare: Buffer;
  readonly rareAt: number;
}

function createMarker(text: string): Marker {
  const bytes = Buffer.from(text);
  const rareAt = text.search(/[A-Z]/);
  return { bytes, rare: bytes.subarray(rareAt, rareAt + 7), rareAt };
}

const RESULT_COPY = createMarker(',"toolUseResult":{');
const ANOTHER_RECORD = createMarker('Uuid":');
const AGENT = createMarker('agentId":');
const RECORD_START = Buffer.from('{"parentUuid":');
const ATTACHMENT = Buffer.from('"attachment":');
const LISTING = Buffer.from('{"type":"skill_listing"');
const PROGRESS = Buffer.from('"type":"progress","data":');
const TOOL_PROGRESS = ['bash', 'hook', 'mcp'].map((kind) => Buffer.from(`{"type":"${kind}_progress"`));

/** Whether `wanted` stands at this position. It runs for every line, so it avoids a call into native code. */
function hasAt(line: Buffer, at: number, wanted: Buffer): boolean {
  if (at < 0 || at + wanted.length > line.length) return false;
  for (let index = wanted.length - 1; index >= 0; index--) if (line[at + index] !== wanted[index]) return false;
  return true;
}

function findMarker(line: Buffer, { bytes, rare, rareAt }: Marker, from: number): number {
  for (let at = line.indexOf(rare, from); at >= 0; at = line.indexOf(rare, at + 1)) {
    if (hasAt(line, at - rareAt, bytes)) return at - rareAt;
  }
  return -1;
}

/** A running tool's output so far, written again every second. Its result follows in a record of its own. */
function isToolProgress(bytes: Buffer, start: number, nested: number, end: number): boolean {
  return (
    hasAt(bytes, nested - PROGRESS.length, PROGRESS) &&
    hasAt(bytes, start, RECORD_START) &&
    TOOL_PROGRESS.some((opening) => hasAt(bytes, nested, opening)) &&
    findMarker(bytes.subarray(nested, end), ANOTHER_RECORD, 0) < 0
  );
}

/**
 * A third of a transcript's bytes are a second copy of each tool result, under `toolUseResult`. All that we need of
 * such a record comes before it, unless it names a sub-agent, so the copy is left unparsed. Null in any doubt.
 */
function withoutResultCopy(line: Buffer): JsonLine | null {
  const cut = findMarker(line, RESULT_COPY, 0);
  if (cut < 0 || findMarker(line, ANOTHER_RECORD, cut) >= 0 || findMarker(line, AGENT, cut) >= 0) return null;
  const record = parseJson(`${line.toString('utf8', 0, cut)}}`);
  const whole = isRecord(record) && record.type === 'user' && record.message && record.uuid && record.timestamp;
  return whole ? { records: [record], unreadable: false } : null;
}

let lastListing: { readonly json: Buffer; readonly value: unknown } = { json: Buffer.from('null'), value: null };

/** Session after session opens with the same list of skills, which is long for those who have hundreds. */
function withSharedListing(line: Buffer, listingAt: number): JsonLine | null {
  const after = listingAt + lastListing.json.length;
  const isSame = lastListing.json.equals(line.subarray(listingAt, after));
  const record = parseJson(
    isSame ? `${line.toString('utf8', 0, listingAt)}null${line.toString('utf8', after)}` : line.toString(),
  );
  if (!isRecord(record)) return null;
  if (isSame) record.attachment = lastListing.value;
  else
    lastListing = {
      json: Buffer.from(tryOr('null', () => JSON.stringify(record.attachment))),
      value: record.attachment,
    };
  return { records: [record], unreadable: false };
}

/** Reads a line without parsing its irrelevant parts, where that is safe and saves time. Otherwise null. */
export function fastParse(bytes: Buffer, start: number, end: number): JsonLine | null {
  if (bytes[end - 1] !== CLOSING_BRACE) return null;
  const nested = bytes.indexOf(OPENING_BRACE, start + 1);
  if (nested < 0 || nested >= end) return null;
  if (isToolProgress(bytes, start, nested, end)) return NOTHING;
  if (end - start < WORTHWHILE_BYTES) return null;
  const line = bytes.subarray(start, end);
  const isListing = hasAt(bytes, nested, LISTING) && hasAt(bytes, nested - ATTACHMENT.length, ATTACHMENT);
  return isListing ? withSharedListing(line, nested - start) : withoutResultCopy(line);
}
