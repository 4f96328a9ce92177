import { MAIN_AGENT } from '../../core/domain/invocation.ts';
import type { Agent } from '../agent.ts';
import { MCP_TOOL_NAMING } from '../mcp-tools.ts';
import { isBuiltInFolder } from './skills/built-in.ts';
import { findSkills } from './skills/find-skills.ts';
import { readTaskChange } from './task-list.ts';
import { CLAUDE_TOOLS } from './tools.ts';
import { findTranscripts } from './transcript/files.ts';

export const claudeAgent: Agent = {
  id: MAIN_AGENT,
  name: 'Claude Code',
  tools: CLAUDE_TOOLS,
  serverTools: MCP_TOOL_NAMING,
  readTaskChange,
  isOwnFile: (file) => /[\\/]\.claude[\\/](plans|projects)[\\/]/.test(file),
  isPresent: () => true,
  // Setting it, even to the usual folder, moves Claude Code's .claude.json and its login.
  listPlaceVariables: (paths) => (paths.env.CLAUDE_CONFIG_DIR ? { CLAUDE_CONFIG_DIR: paths.claude } : {}),
  findSkills: async (paths, workingFolders, report) => findSkills(paths, workingFolders, report),
  findSkillProject: (folder) => /^(.+)[/\\]\.claude[/\\]skills[/\\][^/\\]+$/.exec(folder)?.[1] ?? null,
  isBuiltInFolder,
  findHistoryFolder: (paths) => paths.transcripts,
  findTranscripts: (paths, isWanted) => findTranscripts(paths.transcripts, isWanted),
  loadTranscriptFormat: async () => (await import('./transcript/format.ts')).claudeTranscriptFormat,
};
