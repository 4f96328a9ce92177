import { asArray, asRecord, asText, type Json } from '../../core/base/json.ts';
import { skillCalledBy } from './skill-calls.ts';
import { timeOf } from './transcript-entry.ts';

/** Types of record that say nothing about skills, or only repeat what other records say. */
const PASSED_OVER = new Set([
  ...['agent-name', 'agent-setting', 'ai-title', 'custom-title', 'last-prompt', 'summary'],
  ...[
    'api-request',
    'api-request-blob',
    'api-request-resumed',
    'api-request-route',
    'api-request-shape',
    'atis-latch',
    'cost-state',
  ],
  ...['call-started', 'declined-call', 'tools-used', 'file-history-delta', 'file-history-snapshot'],
  ...['mode', 'permission-mode', 'pr-link', 'progress', 'queue-operation', 'system'],
]);

/** A block that is not text, a call or a result is stored as its type's name, or left out. */
const BLOCKS = new Set(['text', 'tool_use', 'tool_result', 'thinking', 'redacted_thinking', 'image', 'document']);

const quoted = (type: unknown): string => JSON.stringify(asText(type)?.slice(0, 60) ?? null);

function oddBlock({ type, id, name, input, tool_use_id }: Record<string, unknown>): string | null {
  if (typeof type !== 'string' || !BLOCKS.has(type)) return `content of type ${quoted(type)}`;
  if (type === 'tool_result') return asText(tool_use_id) ? null : 'a tool result that names no call';
  if (type !== 'tool_use') return null;
  if (!asText(id) || !asText(name)) return 'a tool call with no id or name';
  return name === 'Skill' && !skillCalledBy(name, input as Json) ? 'a Skill call that names no skill' : null;
}

/** What `eventOf` would not understand in a record, in words that quote none of the conversation. Null if nothing. */
export function unknownShape(record: Record<string, unknown>): string | null {
  const { type } = record;
  if (type === 'attachment') {
    const attachment = asRecord(record.attachment);
    if (!asText(attachment.type)) return 'an attachment with no type';
    const isOdd = attachment.type === 'skill_listing' && typeof attachment.content !== 'string';
    return isOdd ? 'a skill listing with no text' : null;
  }
  if (type !== 'user' && type !== 'assistant') {
    return typeof type === 'string' && PASSED_OVER.has(type) ? null : `a record of type ${quoted(type)}`;
  }
  const { content } = asRecord(record.message);
  if (typeof content !== 'string' && !Array.isArray(content)) return `a record of type "${type}" with no content`;
  if (timeOf(record) === null) return `a record of type "${type}" with no time`;
  return asArray(content).reduce<string | null>((odd, block) => odd ?? oddBlock(asRecord(block)), null);
}
