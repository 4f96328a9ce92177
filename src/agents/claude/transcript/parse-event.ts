import { asArray, asCount, asRecord, asText, type Json } from '../../../core/base/json.ts';
import type { Tokens } from '../../../core/domain/execution.ts';
import { contentText } from './content.ts';
import type { ReplyBlock, TranscriptEvent } from './event.ts';
import { parseAttachment, parseLocalCommand, parseUserRecord } from './incoming-records.ts';
import { CLIENT_MODEL, isUsageLimitOrOutage } from './usage-limit-or-outage.ts';

type Fields = Record<string, unknown>;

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
  const failed = isUsageLimitOrOutage(record);
  // Claude Code's own filler, such as "No response requested."
  if (message.model === CLIENT_MODEL && !failed) return null;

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
