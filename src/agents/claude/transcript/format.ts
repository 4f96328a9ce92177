import type { TranscriptFormat } from '../../transcript-format.ts';
import { fastParse } from './fast-parse.ts';
import { parseTranscriptPath } from './files.ts';
import { inspectRecord } from './inspect-record.ts';
import { type ClaudeParserState, ClaudeTranscriptParser, INITIAL_STATE } from './parser.ts';
import { inferSkillName } from './skill-calls.ts';
import { claudeSkillTemplates } from './skill-template.ts';
import { agentLink } from './sub-agent-links.ts';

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
