import { asArray, asRecord, asText, type Json } from '../../../core/base/json.ts';
import { parseRecordTime, quoteType } from '../../record-fields.ts';
import type { LoadEvidence, RecordInspection, TranscriptFormat } from '../../transcript-format.ts';
import { parseEntry } from './entry.ts';
import { fastParse } from './fast-parse.ts';
import { parseTranscriptPath } from './files.ts';
import { type ClaudeParserState, ClaudeTranscriptParser, INITIAL_STATE } from './parser.ts';
import { inferSkillName, parseSkillCall, splitLoadedBody } from './skill-calls.ts';
import { claudeSkillTemplates } from './skill-template.ts';
import { agentLink } from './sub-agent-links.ts';

/** Types of record that say nothing about skills, or only repeat what other records say. */
const IGNORED_TYPES = new Set([
  ...['agent-name', 'agent-setting', 'ai-title', 'custom-title', 'last-prompt', 'summary'],
  ...['api-request', 'api-request-blob', 'api-request-resumed', 'api-request-route', 'api-request-shape'],
  ...['atis-latch', 'cost-state'],
  ...['call-started', 'declined-call', 'tools-used', 'file-history-delta', 'file-history-snapshot'],
  ...['mode', 'permission-mode', 'pr-link', 'progress', 'queue-operation', 'system'],
]);

/** A block that is not text, a call or a result is stored as its type's name, or left out. */
const KNOWN_BLOCKS = new Set(['text', 'tool_use', 'tool_result', 'thinking', 'redacted_thinking', 'image', 'document']);

function findUnknownBlock({ type, id, name, input, tool_use_id }: Record<string, unknown>): string | null {
  if (typeof type !== 'string' || !KNOWN_BLOCKS.has(type)) return `content of type ${quoteType(type)}`;
  if (type === 'tool_result') return asText(tool_use_id) ? null : 'a tool result that names no call';
  if (type !== 'tool_use') return null;
  if (!asText(id) || !asText(name)) return 'a tool call with no id or name';
  return name === 'Skill' && !parseSkillCall(name, input as Json) ? 'a Skill call that names no skill' : null;
}

export function findUnknownShape(record: Record<string, unknown>): string | null {
  const { type } = record;
  if (type === 'attachment') {
    const attachment = asRecord(record.attachment);
    if (!asText(attachment.type)) return 'an attachment with no type';
    const isOdd = attachment.type === 'skill_listing' && typeof attachment.content !== 'string';
    return isOdd ? 'a skill listing with no text' : null;
  }
  if (type !== 'user' && type !== 'assistant') {
    return typeof type === 'string' && IGNORED_TYPES.has(type) ? null : `a record of type ${quoteType(type)}`;
  }
  const { content } = asRecord(record.message);
  if (typeof content !== 'string' && !Array.isArray(content)) return `a record of type "${type}" with no content`;
  if (parseRecordTime(record) === null) return `a record of type "${type}" with no time`;
  return asArray(content).reduce<string | null>((odd, block) => odd ?? findUnknownBlock(asRecord(block)), null);
}

function findLoadEvidence(record: Record<string, unknown>): LoadEvidence | null {
  const entry = parseEntry(record);
  if (entry === null || entry.at === null) return null;
  const { event, at, session, cwd } = entry;
  const folder = event.kind === 'injected' ? splitLoadedBody(event.text).folder : null;
  const attributed = event.kind === 'reply' ? event.skill : null;
  const skill = folder ? inferSkillName({ called: folder, folder, attributed: null }) : attributed;
  return skill ? { skill, folder, at, session, project: cwd } : null;
}

function inspectRecord(record: Record<string, unknown>): RecordInspection {
  return { unknownShape: findUnknownShape(record), load: findLoadEvidence(record) };
}

export const claudeTranscriptFormat: TranscriptFormat = {
  initialState: INITIAL_STATE,
  createParser: (context, state: ClaudeParserState) => new ClaudeTranscriptParser(context, state),
  fastParse,
  findSubAgentLink(file) {
    const { agent, session } = parseTranscriptPath(file);
    return agent === null ? null : agentLink(agent, session);
  },
  inferSkillName,
  templates: claudeSkillTemplates,
  inspectRecord,
};
