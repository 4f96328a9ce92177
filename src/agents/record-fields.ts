import { asText } from '../core/base/json.ts';
import { MAX_TIME } from '../core/base/time.ts';

/** Null for a record with no time, or with one that no clock could have shown. */
export function parseRecordTime(record: Record<string, unknown>): number | null {
  const at = typeof record.timestamp === 'string' ? Date.parse(record.timestamp) : Number.NaN;
  return at >= 0 && at < MAX_TIME ? at : null;
}

/** An unknown type of record, short and in quotes, for a message. */
export function quoteType(type: unknown): string {
  return JSON.stringify(asText(type)?.slice(0, 60) ?? null);
}
