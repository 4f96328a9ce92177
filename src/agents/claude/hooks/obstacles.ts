import { stripVTControlCharacters } from 'node:util';
import type { Paths } from '../../../core/system/paths.ts';
import { runProcess } from '../../../core/system/process.ts';
import { ownRunEnvironment } from '../headless/client.ts';
import type { SettingsFile } from '../settings/settings-file.ts';

/** Before this version, one hook event that Claude Code did not know made it drop all settings, deny rules included. */
const FIRST_SAFE_VERSION = '2.1.101';

export async function readClaudeVersion(paths: Paths): Promise<string | null> {
  const options = { cwd: paths.cwd, env: paths.env, timeoutMs: 10_000 };
  return /\d+\.\d+\.\d+/.exec((await runProcess(paths.claudeProgram, ['--version'], options)).stdout)?.[0] ?? null;
}

/** The installed Claude Code's version, if it is one that a newer hook event would harm. */
export async function findVersionTooOldForHooks(paths: Paths): Promise<string | null> {
  const version = await readClaudeVersion(paths);
  return version && version.localeCompare(FIRST_SAFE_VERSION, 'en', { numeric: true }) < 0 ? version : null;
}

/** Why hooks that are in these settings will not run, or null. */
export function findHookObstacle({ file, saved, values }: SettingsFile): string | null {
  if (saved?.encoding === 'utf-16be') {
    return `${file} is in a form of UTF-16 that Claude Code ignores, so no hook will run. Save it as UTF-8.`;
  }
  return values.disableAllHooks === true ? `${file} has "disableAllHooks": true, so no hook will run.` : null;
}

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
