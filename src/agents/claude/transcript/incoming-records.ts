import { asArray, asRecord, asText, parseJson } from '../../../core/base/json.ts';
import type { Turn } from '../../../core/domain/turn.ts';
import { contentText, readTag } from './content.ts';
import type { TranscriptEvent } from './event.ts';
import { parseToolResults } from './tool-result.ts';

type Fields = Record<string, unknown>;

/** User lines that no person wrote. */
const NOT_A_PROMPT = /^(<local-command-caveat>|Caveat: The messages below)/;
const CONTEXT_TAGS = /^\s*(<(system-reminder|ide_opened_file|ide_selection)>[\s\S]*?<\/\2>\s*)+/;

const FROM_TEAMMATE = /^(.{0,80}\n+)?<(teammate-message|cross-session-message|agent-message)[\s>]/;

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

export function parseLocalCommand(text: string): TranscriptEvent | null {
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

/** A skill's text can carry the marks of whoever asked for it. In a forked sub-agent it is the first record. */
function isSkillText(
  text: string,
  { isMeta, sourceToolUseID, turnCompanion, isSidechain, parentUuid }: Fields,
): boolean {
  if (isMeta !== true) return false;
  const opensFork = isSidechain === true && parentUuid === null;
  return opensFork || turnCompanion === true || sourceToolUseID !== undefined || text.startsWith('Base directory for');
}

export function parseUserRecord(record: Fields): TranscriptEvent | null {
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
  const by = isSkillText(text, record) ? undefined : findSender(text, record);
  if (by === 'notification' && (record.isMeta === true || isTaskNotification(text, record))) return parseReport(text);
  if (by) return { kind: 'prompt', text, by };
  if (record.isMeta === true) return { kind: 'injected', text, toolUseId: asText(record.sourceToolUseID) };
  if (text.startsWith('[Request interrupted by user')) return { kind: 'interrupt' };
  return { kind: 'prompt', text };
}

/** A hook that objects after a call has run. What one says before a call, or at a stop, has another record. */
function parseHookObjection({ hookEvent, hookName, blockingError, message }: Fields): TranscriptEvent | null {
  const said = asText(asRecord(blockingError).blockingError) ?? asText(message);
  if (said === null || !String(hookEvent).startsWith('PostToolUse')) return null;
  return { kind: 'report', text: `${asText(hookName) ?? 'A'} hook: ${said}`, task: null };
}

export function parseAttachment(attachment: Fields): TranscriptEvent | null {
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
