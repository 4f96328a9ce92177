import path from 'node:path';
import { asRecord } from '../../../core/base/json.ts';
import { OFF_VALUES, type SettingOverride } from '../../../core/domain/retirement.ts';
import { isWithin, type Paths } from '../../../core/system/paths.ts';
import { findRepositoryRoot, toMainCheckoutPath } from '../../../core/system/real-folders.ts';
import { findJsonNode, removeJsonValue, replaceJsonText, setJsonValue } from './json-edit.ts';
import { applySettingsChange, planSettingsChange } from './settings-change.ts';
import { readSettingsFile, requireSettingType, requireWritable } from './settings-file.ts';

type SettingLocation = Omit<SettingOverride, 'before'>;

/** The folder whose local settings apply: the main checkout's root, whose settings cover every folder and worktree. */
export function findSettingsRoot(paths: Paths, folder: string): string {
  const root = findRepositoryRoot(folder);
  // A home folder that is under version control is still no project.
  return root === null || isWithin(root, paths.home) ? folder : toMainCheckoutPath(root);
}

export function localSettingsFile(project: string): string {
  return path.join(project, '.claude', 'settings.local.json');
}

export function isSwitchedOff({ file, section, key }: SettingLocation): boolean {
  return asRecord(readSettingsFile(file).values[section])[key] === OFF_VALUES[section];
}

/** Records the present value. A file that cannot be edited is refused here, before anything is written. */
export function planSwitchOff(spot: SettingLocation): SettingOverride {
  const settings = readSettingsFile(spot.file);
  requireSettingType(settings, [spot.section], 'object');
  requireWritable(settings);
  const node = findJsonNode(settings.text, [spot.section, spot.key]);
  return { ...spot, before: node ? settings.text.slice(node.offset, node.offset + node.length) : null };
}

function editSettings(paths: Paths, file: string, change: (text: string) => string): string[] {
  const planned = planSettingsChange(paths, ({ text }) => change(text), file);
  const backup = applySettingsChange(paths, planned);
  return backup === null ? [] : [backup];
}

/** This and its reverse return the paths of the backups that they made. */
export function switchOff(paths: Paths, file: string, switches: readonly SettingOverride[]): string[] {
  return editSettings(paths, file, (before) =>
    switches.reduce((text, { section, key }) => setJsonValue(text, [section, key], OFF_VALUES[section]), before),
  );
}

export function undoSwitchOff(paths: Paths, { file, section, key, before }: SettingOverride): string[] {
  const at = [section, key];
  return editSettings(paths, file, (text) =>
    before === null ? removeJsonValue(text, at) : replaceJsonText(text, at, before),
  );
}
