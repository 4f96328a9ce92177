import { asArray, asCount, asRecord, asText, collectStrings, type Json, parseJson } from '../../../core/base/json.ts';
import type { RolloutEvent, ThreadFacts } from './event.ts';
import { parseCall, parseEndedCommand, parseEndedPatch } from './parse-call.ts';

type Payload = Record<string, unknown>;

const LISTING_START = '<skills_instructions>';
const TYPED_SKILL = /^<skill>\s*<name>(.+)<\/name>\s*<path>(.+)<\/path>\r?\n([\s\S]*?)(?:\n<\/skill>\s*)?$/;
/** What the client sends in the user's name. */
const INJECTED = /^(<[a-z_]+[ >]|# AGENTS\.md instructions)/;
/** An editor puts its open files and the selection before the user's words. */
const EDITOR_CONTEXT = /^\s*# (Context from my IDE|Files mentioned)[\s\S]*?\n## My request(?: for Codex)?:\s*/;

function listTexts(content: unknown): string[] {
  if (typeof content === 'string') return [content];
  return asArray(content).flatMap((block) => asText(asRecord(block).text) ?? []);
}

function parseThread(meta: Payload, id: string): ThreadFacts {
  const { subagent } = asRecord(meta.source);
  const spawn = asRecord(asRecord(subagent).thread_spawn);
  const agent = {
    role: asText(subagent) ?? asText(spawn.agent_role) ?? 'agent',
    parent: asText(spawn.parent_thread_id) ?? asText(meta.parent_thread_id),
    name: asText(spawn.agent_path),
  };
  return {
    id,
    cwd: asText(meta.cwd),
    version: asText(meta.cli_version),
    branch: asText(asRecord(meta.git).branch),
    agent: subagent ? agent : null,
    isFork: asText(meta.forked_from_id) !== null,
    base: asText(asRecord(meta.history_base).thread_id),
    firstOwnOrdinal: asCount(meta.subagent_history_start_ordinal),
  };
}

function parseUserText(text: string): RolloutEvent | null {
  const [, name, file, skill = ''] = TYPED_SKILL.exec(text) ?? [];
  if (name && file) return { kind: 'typed', name, file, text: skill };
  const [, tag, inner = ''] = /^<(subagent_notification|user_shell_command)>([\s\S]*)<\/\1>\s*$/.exec(text) ?? [];
  if (tag === 'user_shell_command') return { kind: 'user-command', text: inner.replace(/<\/?\w+>/g, '').trim() };
  if (tag === undefined) return INJECTED.test(text) ? null : { kind: 'input', text };
  const { agent_path, agent_id, status } = asRecord(parseJson(inner));
  const report = collectStrings((status ?? inner) as Json).join('\n');
  return { kind: 'report', text: report, task: asText(agent_path) ?? asText(agent_id) ?? undefined };
}

function parseMessage({ role, content, phase }: Payload): RolloutEvent | null {
  const texts = listTexts(content);
  const text = texts.join('\n');
  if (role === 'assistant')
    return text
      ? { kind: 'say', text, phase: phase ? (phase === 'final_answer' ? 'closing' : 'working') : null }
      : null;
  // Early versions put the listing at the end of the AGENTS.md instructions.
  const listing = texts.find(
    (each) =>
      each.startsWith(LISTING_START) ||
      (INJECTED.test(each) && /^## Skills$/m.test(each) && !each.startsWith('<skill>')),
  );
  if (listing !== undefined) return { kind: 'listing', text: listing };
  return role === 'user' && text ? parseUserText(text) : null;
}

function parseResponseItem(item: Payload): RolloutEvent | null {
  if (item.type === 'message') return parseMessage(item);
  if (item.type === 'agent_message')
    return { kind: 'report', text: listTexts(item.content).join('\n'), task: undefined };
  if (item.type !== 'function_call_output' && item.type !== 'custom_tool_call_output') return parseCall(item);
  const text = listTexts(asRecord(item.output).content ?? item.output)
    .map((block, index, all) => (index === all.length - 1 || block.endsWith('\n') ? block : `${block}\n`))
    .join('');
  return { kind: 'result', id: asText(item.call_id) ?? '', text };
}

function parseTokens({ total_token_usage, last_token_usage }: Payload): RolloutEvent | null {
  const [total, last] = [asCount(asRecord(total_token_usage).total_tokens), asRecord(last_token_usage)];
  const [cacheRead, cacheWrite] = [asCount(last.cached_input_tokens), asCount(last.cache_write_input_tokens)];
  // Codex counts cached tokens as input too.
  const input = asCount(asCount(last.input_tokens) - cacheRead - cacheWrite);
  const tokens = { input, output: asCount(last.output_tokens), cacheRead, cacheWrite };
  return total > 0 ? { kind: 'tokens', total, tokens } : null;
}

const toPrompt = (text: string): RolloutEvent => ({ kind: 'prompt', text: text.replace(EDITOR_CONTEXT, '') });
const toError = ({ message }: Payload): RolloutEvent => ({
  kind: 'error',
  text: asText(message) ?? 'The request failed.',
});

function parseEventMessage(event: Payload): RolloutEvent | null {
  const item = event.type === 'item_completed' ? asRecord(event.item) : event;
  switch (item.type) {
    case 'task_started':
    case 'turn_started':
      return { kind: 'start', turn: asText(item.turn_id) };
    case 'task_complete':
    case 'turn_complete':
      return item.error ? toError(asRecord(item.error)) : { kind: 'complete' };
    case 'error':
      return toError(item);
    case 'turn_aborted':
      return item.reason === 'interrupted' ? { kind: 'interrupt' } : null;
    case 'user_message':
    case 'UserMessage':
      return toPrompt(listTexts(item.message ?? item.content).join('\n'));
    case 'exec_command_end':
    case 'CommandExecution':
      return parseEndedCommand(item);
    case 'patch_apply_end':
    case 'FileChange':
      return parseEndedPatch(item);
    case 'token_count':
      return parseTokens(asRecord(item.info));
    default:
      return null;
  }
}

/** Null for a record that says nothing about skills, or only repeats what another says. */
export function parseRecord(record: Payload): RolloutEvent | null {
  const payload = asRecord(record.payload);
  if (record.type === 'response_item') return parseResponseItem(payload);
  if (record.type === 'event_msg') return parseEventMessage(payload);
  const thread = record.type === 'session_meta' ? asText(payload.id) : null;
  if (thread !== null) return { kind: 'thread', facts: parseThread(payload, thread) };
  if (record.type === 'turn_context')
    return { kind: 'context', model: asText(payload.model), cwd: asText(payload.cwd) };
  return record.type === 'compacted' ? { kind: 'compaction' } : null;
}
