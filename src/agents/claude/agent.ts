import type { Agent } from '../agent.ts';
import { findSkills } from './skills/find-skills.ts';
import { readTaskChange } from './task-list.ts';
import { CLAUDE_TOOLS } from './tools.ts';
import { findTranscripts } from './transcript/files.ts';

export const claudeAgent: Agent = {
  id: 'claude',
  tools: CLAUDE_TOOLS,
  readTaskChange,
  isOwnFile: (file) => /[\\/]\.claude[\\/](plans|projects)[\\/]/.test(file),
  findSkills,
  findTranscripts: (paths, isWanted) => findTranscripts(paths.transcripts, isWanted),
  loadTranscriptFormat: async () => (await import('./transcript/format.ts')).claudeTranscriptFormat,
};
