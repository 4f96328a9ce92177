import { findHookObstacle } from '../../agents/claude/hooks/obstacles.ts';
import { findInvalidSettings } from '../../agents/claude/settings/invalid-settings.ts';
import { readJsonFile } from '../../agents/claude/settings/json-file.ts';
import type { SettingsFile } from '../../agents/claude/settings/settings-file.ts';
import { projectSettingsFiles } from '../../agents/claude/settings/skill-settings.ts';
import type { Paths } from '../../core/system/paths.ts';
import { type CheckOutcome, checkWarning, failedCheck, formatShortList, passedCheck } from './result.ts';

export async function checkSettings(paths: Paths, settings: SettingsFile, scratch: string): Promise<CheckOutcome[]> {
  const found: CheckOutcome[] = [];
  const obstacle = findHookObstacle(settings);
  if (obstacle) found.push(failedCheck(obstacle, 'Change that in the file. Until then, only transcripts count.'));

  const invalid = settings.saved === null ? [] : await findInvalidSettings(paths, scratch);
  if (invalid?.length) {
    const message = `Claude Code finds invalid settings. One can make it drop the whole file, hooks included:\n${formatShortList(invalid)}`;
    found.push(failedCheck(message, 'Correct or remove them. `claude doctor` suggests how.'));
  }

  const projectFiles = projectSettingsFiles(paths.cwd, [paths.cwd]).filter((file) => file !== paths.settings);
  for (const file of projectFiles.filter((each) => readJsonFile(each, () => {}).disableAllHooks === true)) {
    const message = `${file} has "disableAllHooks": true, so no hook runs in this project.`;
    found.push(checkWarning(message, 'Remove that line, unless you meant it. Transcripts still count.'));
  }
  if (found.length > 0) return found;
  if (settings.saved === null) return [passedCheck(`There is no ${paths.settings} yet.`)];
  const verdict = invalid ? 'and Claude Code accepts it' : 'but Claude Code could not be asked about its values';
  return [passedCheck(`${paths.settings} is valid JSON, ${verdict}.`)];
}
