import { digest } from '../../../core/base/digest.ts';
import { asRecord, asText } from '../../../core/base/json.ts';
import { parseRecordTime } from '../../record-fields.ts';
import type { TranscriptEvent } from './event.ts';
import { parseEvent } from './parse-event.ts';

/** A record of a transcript that matters to us, with where and when it happened. */
export interface TranscriptEntry {
  /** The same in every copy of the record. */
  readonly uuid: string;
  /** The record before it in the conversation. Null at the start, and undefined if it does not say. */
  readonly parent: string | null | undefined;
  readonly event: TranscriptEvent;
  at: number | null;
  session: string | null;
  readonly promptId: string | null;
  readonly cwd: string | null;
  readonly version: string | null;
  readonly branch: string | null;
  /** Claude Code 1.x writes sub-agents' records into the main file. The parser sets this to the record's sub-agent. */
  chain: string | null;
  /** Set when a `progress` line passes on a sub-agent's message. */
  readonly relayed: { readonly agent: string; readonly toolUseId: string | null } | null;
}

export function parseEntry(record: Record<string, unknown>): TranscriptEntry | null {
  const progress = record.type === 'progress' ? asRecord(record.data) : null;
  const inner = progress ? asRecord(progress.message) : record;
  const event = parseEvent(inner);
  if (event === null) return null;
  const toolUseId = asText(record.parentToolUseID);
  return {
    uuid: asText(inner.uuid) ?? digest(`${record.timestamp}`, `${record.sessionId}`, event.kind, summarizeEvent(event)),
    parent: record.parentUuid === null ? null : (asText(record.parentUuid) ?? undefined),
    event,
    at: parseRecordTime(inner) ?? parseRecordTime(record),
    session: asText(record.sessionId),
    promptId: asText(record.promptId),
    cwd: asText(record.cwd),
    version: asText(record.version),
    branch: asText(record.gitBranch),
    chain: null,
    relayed: progress && { agent: asText(progress.agentId) ?? toolUseId ?? '', toolUseId },
  };
}

/** Enough to tell records without an id apart. A call's input is left out: it may be nested too deeply to write out. */
function summarizeEvent(event: TranscriptEvent): string {
  return JSON.stringify(event, (key, value: unknown) =>
    (key === 'input' && typeof value === 'object') || key === 'record' ? null : value,
  );
}
