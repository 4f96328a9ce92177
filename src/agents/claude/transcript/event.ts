import { asArray, asCount, asRecord, asText, type Json, parseJson } from '../../../core/base/json.ts';
import type { Tokens } from '../../../core/domain/execution.ts';

export type ReplyBlock =
  | { readonly kind: 'text'; readonly text: string }
  | { readonly kind: 'call'; readonly id: string; readonly name: string; readonly input: Json };

export interface ToolResult {
  readonly id: string;
  readonly output: string;
  readonly failed: boolean;
  /** The sub-agent that the call started. */
  readonly agent: string | null;
  /** The user, or a permission rule, turned the call down. */
  readonly denied: boolean;
}

/** What one record of a transcript means. */
export type TranscriptEvent =
  | { readonly kind: 'prompt'; readonly text: string }
  /** `line` is all that the user typed, which for `/a /b` names both skills. */
  | { readonly kind: 'typed'; readonly name: string; readonly args: string; readonly line: string }
  | { readonly kind: 'preload'; readonly name: string; readonly body: string }
  /** Text that Claude Code put into the conversation, which may be the body of a skill. */
  | { readonly kind: 'injected'; readonly text: string; readonly toolUseId: string | null }
  /** A built-in command, or a typed skill that then fails to load. */
  | { readonly kind: 'local'; readonly name: string }
  | { readonly kind: 'local-output'; readonly error: string | null; readonly forkedAgent: string | null }
  | { readonly kind: 'interrupt' }
  /** Words that the user sent while the model worked. */
  | { readonly kind: 'aside'; readonly text: string }
  | {
      readonly kind: 'reply';
      readonly id: string | null;
      readonly model: string | null;
      /** The canonical name of the skill that Claude Code credits this reply to. */
      readonly skill: string | null;
      readonly tokens: Tokens;
      readonly blocks: readonly ReplyBlock[];
      readonly state: 'working' | 'replied' | 'error';
    }
  | { readonly kind: 'results'; readonly results: readonly ToolResult[] }
  | { readonly kind: 'listing'; readonly content: string; readonly names: readonly unknown[] };

type Fields = Record<string, unknown>;

/** User lines that no person wrote. */
const NOT_A_PROMPT =
  /^(<(task-notification|bash-input|bash-stdout|bash-stderr|local-command-caveat)>|Caveat: The messages below)/;
const CONTEXT_TAGS = /^\s*(<(system-reminder|ide_opened_file|ide_selection)>[\s\S]*?<\/\2>\s*)+/;

function contentText(content: unknown): string {
  if (typeof content === 'string') return content;
  const texts = asArray(content).map((item) => {
    const { type, text } = asRecord(item);
    return typeof text === 'string' ? text : `[${asText(type) ?? 'content'}]`;
  });
  return texts.join('\n');
}

function readTag(text: string, tag: string): string | null {
  const start = text.indexOf(`<${tag}>`);
  const end =
    start < 0 ? -1 : tag === 'command-args' ? text.lastIndexOf(`</${tag}>`) : text.indexOf(`</${tag}>`, start);
  return end > start ? text.slice(start + tag.length + 2, end).trim() : null;
}

function parseLocalCommand(text: string): TranscriptEvent | null {
  if (text.startsWith('<command-name>')) {
    const name = readTag(text, 'command-name')?.replace(/^\//, '');
    return name ? { kind: 'local', name } : null;
  }
  if (!text.startsWith('<local-command-std')) return null;
  const launch = asRecord(parseJson(readTag(text, 'forked-skill-launch') ?? '{}'));
  return { kind: 'local-output', error: readTag(text, 'local-command-stderr'), forkedAgent: asText(launch.agentId) };
}

function parseSkillCommand(text: string, record: Fields): TranscriptEvent | null {
  const name = readTag(text, 'command-name');
  if (name?.startsWith('/') && name.length > 1) {
    const args = readTag(text, 'command-args') ?? '';
    const line = asText(record.stackedOriginalInput) ?? `${name} ${args}`.trim();
    return { kind: 'typed', name: name.slice(1), args, line };
  }
  const [, body] = text.split(/<skill-format>true<\/skill-format>\s*([\s\S]*)/);
  // Without that tag it is the echo that old versions write after a Skill call.
  return name && body !== undefined && record.isMeta === true ? { kind: 'preload', name, body } : null;
}

function parseToolResults(blocks: readonly Fields[], record: Fields): TranscriptEvent {
  const agent = blocks.length === 1 ? asText(asRecord(record.toolUseResult).agentId) : null;
  const denied = record.toolDenialKind !== undefined;
  const results = blocks.map((block) => ({
    id: asText(block.tool_use_id) ?? '',
    output: contentText(block.content),
    failed: block.is_error === true,
    agent,
    denied,
  }));
  return { kind: 'results', results };
}

function parseUserRecord(record: Fields): TranscriptEvent | null {
  const { content } = asRecord(record.message);
  const results = asArray(content)
    .map(asRecord)
    .filter((block) => block.type === 'tool_result');
  if (results.length > 0) return parseToolResults(results, record);

  const text = contentText(content).replace(CONTEXT_TAGS, '');
  if (text === '' || record.isCompactSummary === true || NOT_A_PROMPT.test(text)) return null;
  if (text.startsWith('<command-message>')) return parseSkillCommand(text, record);
  if (text.startsWith('<command-name>') || text.startsWith('<local-command-')) return parseLocalCommand(text);
  if (record.isMeta === true) return { kind: 'injected', text, toolUseId: asText(record.sourceToolUseID) };
  if (text.startsWith('[Request interrupted by user')) return { kind: 'interrupt' };
  return asRecord(record.origin).kind === 'task-notification' ? null : { kind: 'prompt', text };
}

export function parseTokenUsage(usage: unknown): Tokens {
  const { input_tokens, output_tokens, cache_read_input_tokens, cache_creation_input_tokens } = asRecord(usage);
  return {
    input: asCount(input_tokens),
    output: asCount(output_tokens),
    cacheRead: asCount(cache_read_input_tokens),
    cacheWrite: asCount(cache_creation_input_tokens),
  };
}

function parseReply(record: Fields): TranscriptEvent | null {
  const message = asRecord(record.message);
  const failed = record.isApiErrorMessage === true;
  // Claude Code's own filler, such as "No response requested."
  if (message.model === '<synthetic>' && !failed) return null;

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
    blocks.at(-1)?.kind !== 'call' && (message.stop_reason ? message.stop_reason !== 'tool_use' : blocks.length > 0);
  return {
    kind: 'reply',
    id: asText(message.id),
    model: failed ? null : asText(message.model),
    skill: asText(record.attributionSkill),
    tokens: parseTokenUsage(message.usage),
    blocks,
    state: failed ? 'error' : closes ? 'replied' : 'working',
  };
}

function parseAttachment({ type, content, names, prompt, commandMode }: Fields): TranscriptEvent | null {
  if (type === 'skill_listing' && typeof content === 'string')
    return { kind: 'listing', content, names: asArray(names) };
  if (type !== 'queued_command' || (commandMode ?? 'prompt') !== 'prompt') return null;
  const text = contentText(prompt);
  return text === '' || NOT_A_PROMPT.test(text) ? null : { kind: 'aside', text };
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
      return record.subtype === 'local_command' ? parseLocalCommand(contentText(record.content)) : null;
    default:
      return null;
  }
}
