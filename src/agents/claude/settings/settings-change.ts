import fs from 'node:fs';
import path from 'node:path';
import { asRecord, isRecord, parseJson } from '../../../core/base/json.ts';
import { formatIsoTime } from '../../../core/base/time.ts';
import { UserError } from '../../../core/base/user-error.ts';
import type { Paths } from '../../../core/system/paths.ts';
import { readText } from '../../../core/system/read-text.ts';
import { writePrivateFile } from '../../../core/system/write-file.ts';
import { findJsonNode, removeJsonValue, replaceJsonText } from './json-edit.ts';
import { readSettingsFile, requireWritable, type SettingsFile, writeSettingsFile } from './settings-file.ts';

/** An edit that has been worked out and not yet written. */
export interface SettingsChange {
  readonly settings: SettingsFile;
  /** Null when the file is to be deleted, because we created it and nothing is left in it. */
  readonly after: string | null;
  readonly changed: boolean;
  readonly empties: EmptyContainers;
}

/**
 * The original text of each object or array that was empty before we added to it. Removing our entries restores these
 * exactly, and deletes the containers that we created. Null means that the file did not exist.
 */
type EmptyContainers = Readonly<Record<string, unknown>>;

const emptyContainersFile = (paths: Paths): string => path.join(paths.state, 'settings-before.json');
const readEmptyContainers = (paths: Paths): EmptyContainers =>
  asRecord(parseJson(readText(emptyContainersFile(paths)) ?? ''));

function countMembers(values: unknown, at: readonly string[]): number | null {
  const value = at.reduce((inner, key) => (isRecord(inner) && Object.hasOwn(inner, key) ? inner[key] : null), values);
  return typeof value === 'object' && value !== null ? Object.keys(value).length : null;
}

/** The path of every value that is not inside an array, innermost first. */
function listObjectPaths(value: unknown, at: readonly string[] = []): (readonly string[])[] {
  return [...Object.entries(asRecord(value)).flatMap(([key, inner]) => listObjectPaths(inner, [...at, key])), at];
}

/** Plans an edit. `edit` uses the functions of json-edit.ts, and need not remove the containers that it empties. */
export function planSettingsChange(
  paths: Paths,
  edit: (settings: SettingsFile) => string,
  file: string = paths.settings,
): SettingsChange {
  const settings = readSettingsFile(file);
  const empties = { ...readEmptyContainers(paths) };
  let text = edit(settings);
  if (text === settings.text) return { settings, after: text, changed: false, empties };

  let values: unknown = JSON.parse(text);
  for (const at of listObjectPaths(values)) {
    const key = JSON.stringify([file, ...at]);
    const [was, is] = [countMembers(settings.values, at), countMembers(values, at)];
    if (was === null) delete empties[key];
    else if (was === 0 && is) {
      const { offset = 0, length = 0 } = findJsonNode(settings.text, at) ?? {};
      empties[key] = at.length === 0 ? (settings.saved?.text ?? null) : settings.text.slice(offset, offset + length);
    } else if (was > 0 && is === 0) {
      const original = empties[key];
      delete empties[key];
      const known = typeof original === 'string' && /^\s*(\{\s*\}|\[\s*\])?\s*$/.test(original);
      if (at.length === 0)
        return { settings, after: known || original === null ? original : text, changed: true, empties };
      text = known ? replaceJsonText(text, at, original) : removeJsonValue(text, at);
      values = JSON.parse(text);
    }
  }
  return { settings, after: text, changed: true, empties };
}

function backUp(paths: Paths, { file, saved }: SettingsFile): string | null {
  if (saved === null) return null;
  const stem = `${path.basename(file, '.json')}-${formatIsoTime(Date.now()).replace(/[:.]/g, '-')}`;
  let backup = path.join(paths.state, 'backups', `${stem}.json`);
  while (fs.existsSync(backup)) backup = backup.replace(/\.json$/, '+.json');
  writePrivateFile(backup, saved.bytes);
  return backup;
}

/** Backs up the settings and writes the change. Returns the backup's path, or null when none was needed. */
export function applySettingsChange(
  paths: Paths,
  { settings, after, changed, empties }: SettingsChange,
): string | null {
  if (!changed) return null;
  requireWritable(settings);
  const backup = backUp(paths, settings);
  if (readText(settings.file) !== (settings.saved?.text ?? null)) {
    throw new UserError(`Another program changed ${settings.file} just now.`, 'Its change was kept. Run this again.');
  }
  // Record newly filled containers before the write, and drop emptied ones after it, so that a crash loses nothing.
  writePrivateFile(emptyContainersFile(paths), JSON.stringify({ ...readEmptyContainers(paths), ...empties }));
  writeSettingsFile(settings, after);
  writePrivateFile(emptyContainersFile(paths), JSON.stringify(empties));
  return backup;
}
