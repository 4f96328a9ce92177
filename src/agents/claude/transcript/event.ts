import { asArray, asCount, asRecord, asText, type Json } from '../../../core/base/json.ts';
import type { Tokens } from '../../../core/domain/execution.ts';
import type { Turn } from '../../../core/domain/turn.ts';
import { contentText } from './content.ts';
import { parseAttachment, parseLocalCommand, parseUserRecord } from './incoming-records.ts';
import type { ToolResult } from './tool-result.ts';

export type ReplyBlock =
  | { readonly kind: 'text'; readonly text: string }
  | { readonly kind: 'call'; readonly id: string; readonly name: string; readonly input: Json };

/** What one record of a transcript means. */
export type TranscriptEvent =
  | { readonly kind: 'prompt'; readonly text: string; readonly by?: Turn['promptBy'] }
  /** `line` is all that the user typed, which for `/a /b` names both skills. */
  | {
      readonly kind: 'typed';
      readonly name: string;
      readonly args: string;
      readonly line: string;
      readonly by?: Turn['promptBy'];
    }
  | { readonly kind: 'preload'; readonly name: string; readonly body: string }
  /** Text that Claude Code put into the conversation, which may be the body of a skill. */
  | { readonly kind: 'injected'; readonly text: string; readonly toolUseId: string | null }
  /** A built-in command, or a typed skill that then fails to load. */
  | { readonly kind: 'local'; readonly name: string }
  | { readonly kind: 'local-output'; readonly error: string | null; readonly forkedAgent: string | null }
  | { readonly kind: 'interrupt' }
  /** Words that the user sent while the model worked. */
  | { readonly kind: 'aside'; readonly text: string }
  /** From a background task, a teammate or a hook. `task` is the id by which the call that started it knows it. */
  | { readonly kind: 'report'; readonly text: string; readonly task: string | null }
  /** A shell command that the user ran with `!`, or its output. */
  | { readonly kind: 'user-command'; readonly text: string }
  | { readonly kind: 'compaction'; readonly automatic: boolean }
  /** A request to the API failed and is about to be sent again. */
  | { readonly kind: 'retry' }
  | {
      readonly kind: 'reply';
      readonly id: string | null;
      readonly model: string | null;
      /** The canonical name of the skill that Claude Code credits this reply to. */
      readonly skill: string | null;
      /** As the API gave it. It is read only for replies that are stored. */
      readonly usage: unknown;
      readonly blocks: readonly ReplyBlock[];
      readonly state: 'working' | 'replied' | 'error';
    }
  | { readonly kind: 'results'; readonly results: readonly ToolResult[] }
  | { readonly kind: 'listing'; readonly content: string; readonly names: readonly unknown[] };

type Fields = Record<string, unknown>;

/** Some versions do not flag these replies of the client's own as errors. */
const OUTAGE = /^API Error|limit reached|hit your .{0,30}limit/i;

export function parseTokenUsage(usage: unknown): Tokens {
  const { input_tokens, output_tokens, cache_read_input_tokens, cache_creation_input_tokens } = asRecord(usage);
  return {
    input: asCount(input_tokens),
    output: asCount(output_tokens),
    cacheRead: asCount(cache_read_input_tokens),
    cacheWrite: asCount(cache_creation_input_tokens),
  };
}

const GOES_ON = new Set<unknown>(['tool_use', 'max_tokens', 'pause_turn']);

function parseReply(record: Fields): TranscriptEvent | null {
  const message = asRecord(record.message);
  const isMadeUp = message.model === '<synthetic>';
  const failed = record.isApiErrorMessage === true || (isMadeUp && OUTAGE.test(contentText(message.content)));
  // Claude Code's own filler, such as "No response requested."
  if (isMadeUp && !failed) return null;

  const blocks: ReplyBlock[] = [];
  const content = typeof message.content === 'string' ? [{ type: 'text', text: message.content }] : message.content;
  for (const { type, text, id, name, input } of asArray(content).map(asRecord)) {
    if (type === 'text' && typeof text === 'string' && text.trim() !== '') blocks.push({ kind: 'text', text });
    else if (type === 'tool_use' && typeof id === 'string' && typeof name === 'string') {
      blocks.push({ kind: 'call', id, name, input: (input ?? {}) as Json });
    }
  }
  // Many versions record no stop reason, so a reply that ends in text counts as a closing reply.
  const closes =
    blocks.at(-1)?.kind !== 'call' && (message.stop_reason ? !GOES_ON.has(message.stop_reason) : blocks.length > 0);
  return {
    kind: 'reply',
    id: asText(message.id),
    model: failed ? null : asText(message.model),
    skill: asText(record.attributionSkill),
    usage: message.usage,
    blocks,
    state: failed ? 'error' : closes ? 'replied' : 'working',
  };
}

function parseSystemRecord({ subtype, content, compactMetadata }: Fields): TranscriptEvent | null {
  if (subtype === 'local_command') return parseLocalCommand(contentText(content));
  if (subtype === 'api_error') return { kind: 'retry' };
  if (subtype !== 'compact_boundary') return null;
  return { kind: 'compaction', automatic: asRecord(compactMetadata).trigger === 'auto' };
}

/** Null for a record that says nothing about skills or their runs. Other types repeat messages, so the type decides. */
export function parseEvent(record: Fields): TranscriptEvent | null {
  switch (record.type) {
    case 'user':
      return parseUserRecord(record);
    case 'assistant':
      return parseReply(record);
    case 'attachment':
      return parseAttachment(asRecord(record.attachment));
    case 'system':
      return parseSystemRecord(record);
    default:
      return null;
  }
}
