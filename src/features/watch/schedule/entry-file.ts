import path from 'node:path';
import { asArray, asCount, asRecord, asText, parseJson } from '../../../core/base/json.ts';
import { UserError } from '../../../core/base/user-error.ts';
import type { Paths } from '../../../core/system/paths.ts';
import { readText } from '../../../core/system/read-text.ts';
import { SCHEDULERS, type ScheduleEntry } from './types.ts';

export function scheduleFolder(paths: Paths): string {
  return path.join(paths.state, 'schedule');
}

export function scheduleEntryFile(paths: Paths): string {
  return path.join(scheduleFolder(paths), 'entry.json');
}

export function launcherFile(paths: Paths, { scheduler }: Pick<ScheduleEntry, 'scheduler'>): string {
  return path.join(scheduleFolder(paths), scheduler === 'windows' ? 'run.cmd' : 'run.sh');
}

/** Our record of the installed entry. Without one, no scheduler is ever called. */
export function readScheduleEntry(paths: Paths): ScheduleEntry | null {
  const text = readText(scheduleEntryFile(paths));
  if (text === null) return null;
  const fields = asRecord(parseJson(text));
  const scheduler = SCHEDULERS.find((known) => known === fields.scheduler);
  const name = asText(fields.name);
  const minutes = asArray(fields.minutes).map(asCount);
  if (!scheduler || !name || minutes.length === 0) {
    throw new UserError(
      `${scheduleEntryFile(paths)} is damaged.`,
      'Delete it and run `skill-health schedule install`, which replaces the entry that it described.',
    );
  }
  const files = asArray(fields.files).flatMap((file) => asText(file) ?? []);
  return { scheduler, name, minutes, files, installedAt: asCount(fields.installedAt) };
}
