import fs from 'node:fs';
import path from 'node:path';
import { digest } from '../../../core/base/digest.ts';
import { asArray, asCount, asRecord, asText, parseJson } from '../../../core/base/json.ts';
import { HOUR, MINUTE } from '../../../core/base/time.ts';
import { errorMessage, tryOr, UserError, withUserError } from '../../../core/base/user-error.ts';
import type { Paths } from '../../../core/system/paths.ts';
import { readText } from '../../../core/system/read-text.ts';
import { writeFile, writePrivateFile } from '../../../core/system/write-file.ts';
import type { Workspace } from '../../../engine/store/workspace.ts';
import { findScheduledTimes } from '../../audit/scheduled-times.ts';
import { cron } from './cron.ts';
import { buildScheduledEnvironment } from './environment.ts';
import { launchd } from './launchd.ts';
import { buildBatchLauncher, buildShellLauncher } from './launcher.ts';
import type { Scheduler } from './scheduler.ts';
import { systemd } from './systemd.ts';
import {
  SCHEDULE_ENTRY_LABELS,
  SCHEDULERS,
  type ScheduleEntry,
  type SchedulePlan,
  type SchedulerName,
} from './types.ts';
import { windows } from './windows.ts';

export function scheduleFolder(paths: Paths): string {
  return path.join(paths.state, 'schedule');
}

function scheduleEntryFile(paths: Paths): string {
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

export const schedulers: Readonly<Record<SchedulerName, Scheduler>> = { launchd, systemd, cron, windows };

/** A dry run opens no database. */
type ScheduleWorkspace = Omit<Workspace, 'store'>;

/** Containers and WSL often have systemctl and no user manager behind it, so the manager's own folder decides. */
export function defaultScheduler({ env }: Paths, platform: NodeJS.Platform = process.platform): SchedulerName {
  if (platform === 'darwin') return 'launchd';
  if (platform === 'win32') return 'windows';
  return env.XDG_RUNTIME_DIR && fs.existsSync(path.join(env.XDG_RUNTIME_DIR, 'systemd')) ? 'systemd' : 'cron';
}

const MIN_GAP_MS = 5 * MINUTE;

/** Checks on the audit's own minutes, to be on time, and every hour, to catch up after sleep. */
function chooseCheckMinutes(workspace: ScheduleWorkspace): number[] {
  const first = findScheduledTimes(workspace, workspace.now()).next;
  const minutes: number[] = [];
  for (let at = first; at < first + HOUR; at = findScheduledTimes(workspace, at + MIN_GAP_MS - 1).next) {
    minutes.push(new Date(at).getMinutes());
  }
  return minutes.sort((a, b) => a - b);
}

/** Works out what installing would write. It changes nothing and calls no scheduler. */
export function planSchedule(workspace: ScheduleWorkspace, wanted?: SchedulerName): SchedulePlan {
  const { paths, now } = workspace;
  if (/[\r\n]/.test(paths.state)) {
    throw new UserError(
      'No scheduler can hold a path with a line break in it.',
      'Set SKILL_HEALTH_HOME to another folder.',
    );
  }
  const scheduler = wanted ?? readScheduleEntry(paths)?.scheduler ?? defaultScheduler(paths);
  // One person may keep several Claude Code folders, each with an entry of its own.
  const name = `skill-health-${digest(paths.state).slice(0, 8)}`;
  const minutes = chooseCheckMinutes(workspace);
  const file = launcherFile(paths, { scheduler });
  const written = schedulers[scheduler].describe(paths, { name, minutes, launcher: file });
  const environment = buildScheduledEnvironment(paths);
  const text =
    scheduler === 'windows' ? buildBatchLauncher(environment) : buildShellLauncher(scheduleFolder(paths), environment);
  return {
    entry: { scheduler, name, minutes, files: written.flatMap(({ file }) => file ?? []), installedAt: now() },
    launcher: { file, text },
    written,
    withheld: environment.withheld,
  };
}

function removeEntry(paths: Paths, entry: ScheduleEntry): void {
  const cause = `The ${SCHEDULE_ENTRY_LABELS[entry.scheduler]} ${entry.name} could not be removed.`;
  const hint = `Fix that and run this again, or remove it yourself and delete ${scheduleEntryFile(paths)}.`;
  withUserError(cause, hint, () => schedulers[entry.scheduler].remove(paths, entry));
  for (const file of entry.files) fs.rmSync(file, { force: true });
}

/** Returns a function that puts these files back as they are now. */
function snapshotFiles(files: readonly string[]): () => void {
  const before = files.map((file) => [file, fs.existsSync(file) ? fs.readFileSync(file) : null] as const);
  return () => {
    for (const [file, bytes] of before) bytes === null ? fs.rmSync(file, { force: true }) : writeFile(file, bytes);
  };
}

/** If the scheduler refuses, every file is left as it was, and so is an earlier entry. Returns its warning, if any. */
export function installSchedule(paths: Paths, { entry, launcher, written }: SchedulePlan): string | undefined {
  const earlier = readScheduleEntry(paths);
  const restoreFiles = snapshotFiles([scheduleEntryFile(paths), launcher.file, ...entry.files]);
  const isUnchanged = written.every(({ file, text }) => file !== null && readText(file) === text);
  let warning: string | undefined;
  try {
    writePrivateFile(launcher.file, launcher.text);
    writePrivateFile(scheduleEntryFile(paths), JSON.stringify(entry));
    for (const { file, text } of written) if (file) writePrivateFile(file, text);
    // launchd ignores an agent that others may write to, and systemd complains of a unit that they may not read.
    for (const file of entry.files) fs.chmodSync(file, 0o644);
    warning = schedulers[entry.scheduler].add(paths, entry, written, isUnchanged);
  } catch (error) {
    restoreFiles();
    // Only launchd has to drop the earlier entry before it takes another.
    if (earlier?.scheduler === 'launchd' && !isUnchanged) tryOr(undefined, () => launchd.add(paths, earlier, [], true));
    throw error;
  }
  if (earlier === null || earlier.scheduler === entry.scheduler) return warning;
  try {
    removeEntry(paths, earlier);
    return warning;
  } catch (error) {
    throw new UserError(
      errorMessage(error),
      `The new ${SCHEDULE_ENTRY_LABELS[entry.scheduler]} works. Remove the old one yourself.`,
    );
  }
}

/** Returns the entry that it removed, or null when we had installed none. */
export function removeSchedule(paths: Paths): ScheduleEntry | null {
  const entry = readScheduleEntry(paths);
  if (entry === null) return null;
  removeEntry(paths, entry);
  fs.rmSync(scheduleFolder(paths), { recursive: true, force: true });
  return entry;
}
