import { asArray, asCount, asRecord, asText, type Json, parseJson } from '../../../core/base/json.ts';
import type { Tokens } from '../../../core/domain/execution.ts';
import type { Turn } from '../../../core/domain/turn.ts';
import { contentText, readTag } from './content.ts';
import { parseToolResults, type ToolResult } from './tool-result.ts';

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

/** User lines that no person wrote. */
const NOT_A_PROMPT = /^(<local-command-caveat>|Caveat: The messages below)/;
const CONTEXT_TAGS = /^\s*(<(system-reminder|ide_opened_file|ide_selection)>[\s\S]*?<\/\2>\s*)+/;

const FROM_TEAMMATE = /^(.{0,80}\n+)?<(teammate-message|cross-session-message|agent-message)[\s>]/;
/** Some versions do not flag these replies of the client's own as errors. */
const OUTAGE = /^API Error|limit reached|hit your .{0,30}limit/i;

function isTaskNotification(text: string, { origin }: Fields): boolean {
  return asRecord(origin).kind === 'task-notification' || text.startsWith('<task-notification>');
}

/** Who sent a message, if not the user. */
function findSender(text: string, record: Fields): Turn['promptBy'] {
  const { origin, turnOrigin } = record;
  const kind = asText(asRecord(origin).kind);
  if (turnOrigin === 'scheduled' || kind?.startsWith('scheduled')) return 'timer';
  if (isTaskNotification(text, record) || text.startsWith('Stop hook feedback:')) return 'notification';
  if (kind === 'peer' || kind === 'coordinator' || FROM_TEAMMATE.test(text)) return 'teammate';
  return kind === null || kind === 'human' ? undefined : 'notification';
}

/** Keeps what a background task said, without the wrapping of ids, paths and advice to the model. */
function parseReport(text: string): TranscriptEvent {
  const parts = ['summary', 'event', 'result'].flatMap((tag) => readTag(text, tag) ?? []);
  const isSingle = text.startsWith('<task-notification>') && !text.includes('<task-notification>', 1);
  return { kind: 'report', text: (isSingle && parts.join('\n\n')) || text, task: readTag(text, 'task-id') };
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

function parseUserCommand(text: string): TranscriptEvent | null {
  const command = readTag(text, 'bash-input');
  const output = ['bash-stdout', 'bash-stderr'].flatMap((tag) => readTag(text, tag) || []).join('\n');
  if (command) return { kind: 'user-command', text: `The user ran: ${command}` };
  return output ? { kind: 'user-command', text: `It printed: ${output}` } : null;
}

function parseSkillCommand(text: string, record: Fields): TranscriptEvent | null {
  const name = readTag(text, 'command-name');
  if (name?.startsWith('/') && name.length > 1) {
    const args = readTag(text, 'command-args') ?? '';
    const line = asText(record.stackedOriginalInput) ?? `${name} ${args}`.trim();
    return { kind: 'typed', name: name.slice(1), args, line, by: findSender('', record) };
  }
  const [, body] = text.split(/<skill-format>true<\/skill-format>\s*([\s\S]*)/);
  // Without that tag it is the echo that old versions write after a Skill call.
  return name && body !== undefined && record.isMeta === true ? { kind: 'preload', name, body } : null;
}

function parseUserRecord(record: Fields): TranscriptEvent | null {
  const { content } = asRecord(record.message);
  const results = asArray(content)
    .map(asRecord)
    .filter((block) => block.type === 'tool_result');
  if (results.length > 0) return { kind: 'results', results: parseToolResults(results, record) };

  const text = contentText(content).replace(CONTEXT_TAGS, '');
  if (text.startsWith('<bash-')) return parseUserCommand(text);
  if (text === '' || record.isCompactSummary === true || NOT_A_PROMPT.test(text)) return null;
  if (text.startsWith('<command-message>')) return parseSkillCommand(text, record);
  if (text.startsWith('<command-name>') || text.startsWith('<local-command-')) return parseLocalCommand(text);
  const by = findSender(text, record);
  if (by === 'notification' && (record.isMeta === true || isTaskNotification(text, record))) return parseReport(text);
  if (by && !text.startsWith('Base directory for this skill:')) return { kind: 'prompt', text, by };
  if (record.isMeta === true) return { kind: 'injected', text, toolUseId: asText(record.sourceToolUseID) };
  if (text.startsWith('[Request interrupted by user')) return { kind: 'interrupt' };
  return { kind: 'prompt', text };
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

/** A hook that objects after a call has run. What one says before a call, or at a stop, has another record. */
function parseHookObjection({ hookEvent, hookName, blockingError, message }: Fields): TranscriptEvent | null {
  const said = asText(asRecord(blockingError).blockingError) ?? asText(message);
  if (said === null || !String(hookEvent).startsWith('PostToolUse')) return null;
  return { kind: 'report', text: `${asText(hookName) ?? 'A'} hook: ${said}`, task: null };
}

function parseAttachment(attachment: Fields): TranscriptEvent | null {
  const { type, content, names, prompt, commandMode = 'prompt' } = attachment;
  if (type === 'skill_listing' && typeof content === 'string')
    return { kind: 'listing', content, names: asArray(names) };
  if (type === 'hook_blocking_error' || type === 'hook_stopped_continuation') return parseHookObjection(attachment);
  if (type !== 'queued_command' || commandMode === 'bash') return null;
  const text = contentText(prompt).replace(CONTEXT_TAGS, '');
  if (text === '' || NOT_A_PROMPT.test(text)) return null;
  const byUser = commandMode === 'prompt' && attachment.isMeta !== true && !findSender(text, attachment);
  return byUser ? { kind: 'aside', text } : parseReport(text);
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
