import type { JsonLine } from '../../../core/system/json-lines.ts';

export const SKIPPED_LINE: JsonLine = { records: [], unreadable: false };

const CLOSING_BRACE = 0x7d;
const HEAD_BYTES = 130;
/** Encrypted reasoning, and second copies of what other records hold. Together they are much of a rollout. */
const IRRELEVANT =
  /^\{"timestamp":"[^"]*",(?:"ordinal":\d+,)?"type":"(?:world_state"|token_usage_record"|response_item","payload":\{"type":"reasoning"|event_msg","payload":\{"type":"agent_(?:message|reasoning)")/;
const ANOTHER_RECORD = Buffer.from('{"timestamp"');

/** Skips a line that is one whole record of a kind that is never used. Otherwise null. */
export function skipIrrelevantLine(bytes: Buffer, start: number, end: number): JsonLine | null {
  if (bytes[end - 1] !== CLOSING_BRACE) return null;
  if (!IRRELEVANT.test(bytes.toString('latin1', start, Math.min(end, start + HEAD_BYTES)))) return null;
  return bytes.subarray(start + 1, end).includes(ANOTHER_RECORD) ? null : SKIPPED_LINE;
}
