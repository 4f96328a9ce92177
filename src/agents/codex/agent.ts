import fs from 'node:fs';
import path from 'node:path';
import { type Paths, resolveUserPath } from '../../core/system/paths.ts';
import type { Agent } from '../agent.ts';
import { MCP_TOOL_NAMING } from '../mcp-tools.ts';
import { findSourceFiles } from '../source-files.ts';
import { CODEX_TOOLS, readPlanChange } from './tools.ts';

function findHome(paths: Paths): string {
  return paths.env.CODEX_HOME ? resolveUserPath(paths, paths.env.CODEX_HOME) : path.join(paths.home, '.codex');
}

function listHistoryFolders(paths: Paths): string[] {
  return ['sessions', 'archived_sessions'].map((name) => path.join(findHome(paths), name)).filter(fs.existsSync);
}

/** Codex calls a session's file a rollout, and can be set to compress the old ones. */
const isRollout = (name: string): boolean => name.endsWith('.jsonl') || name.endsWith('.jsonl.zst');

/** Every command loads this file, so whatever needs a Codex folder is imported only once there is one. */
export const codexAgent: Agent = {
  id: 'codex',
  name: 'Codex',
  tools: CODEX_TOOLS,
  serverTools: MCP_TOOL_NAMING,
  readTaskChange: readPlanChange,
  isOwnFile: (file) => /[\\/]\.codex[\\/]memories[\\/]/.test(file),
  isPresent: (paths) => listHistoryFolders(paths).length > 0,
  listPlaceVariables: (paths) => (paths.env.CODEX_HOME ? { CODEX_HOME: findHome(paths) } : {}),
  findSkills: async (paths, workingFolders, report) =>
    (await import('./skills/find-skills.ts')).findCodexSkills(paths, findHome(paths), workingFolders, report),
  findSkillProject: (folder) => /^(.+)[/\\]\.(?:agents|codex)[/\\]skills[/\\][^.]/.exec(folder)?.[1] ?? null,
  isBuiltInFolder: (folder) => /[/\\]skills[/\\]\.system[/\\]/.test(folder),
  describeSwitchOff(paths, { scope, owner, realPath }) {
    const entry =
      scope === 'plugin'
        ? `set enabled = false under [plugins.${JSON.stringify(owner)}]`
        : `add a [[skills.config]] entry with path = ${JSON.stringify(realPath)} and enabled = false`;
    return `To switch it off in Codex, ${entry} in ${path.join(findHome(paths), 'config.toml')}.`;
  },
  findHistoryFolder: findHome,
  findTranscripts(paths, isWanted) {
    const searches = listHistoryFolders(paths).map((folder) => findSourceFiles(folder, isRollout, isWanted));
    return {
      files: searches.flatMap(({ files }) => files),
      count: searches.reduce((sum, { count }) => sum + count, 0),
      problems: searches.flatMap(({ problems }) => problems),
    };
  },
  loadTranscriptFormat: async () => (await import('./rollout/format.ts')).codexTranscriptFormat,
};
