import { stripVTControlCharacters } from 'node:util';
import type { Paths } from '../../../core/system/paths.ts';
import { runProcess } from '../../../core/system/process.ts';
import { ownRunEnvironment } from '../headless/client.ts';

/**
 * The user's settings that Claude Code itself calls invalid, since only it knows its schema. Null when this version
 * cannot say without a terminal. `emptyFolder` keeps any project's settings out of it.
 */
export async function findInvalidSettings(paths: Paths, emptyFolder: string): Promise<string[] | null> {
  const env = { ...ownRunEnvironment(paths), CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', DISABLE_AUTOUPDATER: '1' };
  const { stdout } = await runProcess(paths.claudeProgram, ['doctor'], { cwd: emptyFolder, env, timeoutMs: 10_000 });
  const sections = stripVTControlCharacters(stdout)
    .trim()
    .split(/\r?\n\r?\n/);
  if (!sections[0]?.startsWith('Claude Code doctor')) return null;
  const invalid = sections.find((section) => section.startsWith('Invalid settings')) ?? '';
  return invalid.split(/\r?\n/).flatMap((line) => (line.startsWith('- ') ? [line.slice(2)] : []));
}
