import fs from 'node:fs';
import { formatLocalTime, HOUR, MINUTE } from '../../../core/base/time.ts';
import { describeError } from '../../../core/base/user-error.ts';
import type { Paths } from '../../../core/system/paths.ts';
import { openWorkspace } from '../../../engine/store/workspace.ts';
import { getAuditStatus } from '../../audit/status.ts';
import { lockWatcher } from '../state.ts';
import { launcherFile, readScheduleEntry, scheduleFolder, schedulers } from './install.ts';
import { readLaunchHistory } from './launcher.ts';
import {
  type LaunchHistory,
  SCHEDULE_ENTRY_LABELS,
  type ScheduleEntry,
  type ScheduleProblem,
  type ScheduleStatus,
} from './types.ts';

/** Two runs missed in a row. */
const SILENCE_MS = 2.25 * HOUR;
const REINSTALL = 'Run `skill-health schedule install`.';

export function nextCheckTime(minutes: readonly number[], now: number): number {
  const inThisHour = (minute: number): number =>
    new Date(now).setSeconds(0, 0) + (minute - new Date(now).getMinutes()) * MINUTE;
  return Math.min(...minutes.map((minute) => inThisHour(inThisHour(minute) > now ? minute : minute + 60)));
}

function findProblem(paths: Paths, entry: ScheduleEntry, launches: LaunchHistory, now: number): ScheduleProblem | null {
  const [what, launcher] = [SCHEDULE_ENTRY_LABELS[entry.scheduler], launcherFile(paths, entry)];
  const gone = (message: string): ScheduleProblem => ({ certain: true, message, fix: REINSTALL });
  try {
    if (!schedulers[entry.scheduler].has(paths, entry))
      return gone(`The ${what} ${entry.name} is gone or switched off.`);
  } catch (error) {
    return { certain: true, ...describeError(error) };
  }
  if (!fs.existsSync(launcher)) return gone(`The ${what} runs ${launcher}, which is gone.`);
  const { lastRun, lastError } = launches;
  if (lastRun?.code && lastRun.at > entry.installedAt) {
    const message = `The last scheduled run failed with exit code ${lastRun.code}: ${lastError?.message ?? ''}`;
    const command = entry.scheduler === 'windows' ? launcher : `${launcher} with sh`;
    return { certain: true, message, fix: `Once that is fixed, the next run tries again. To try now, run ${command}.` };
  }
  const lastSign = Math.max(lastRun?.at ?? 0, entry.installedAt);
  if (now - lastSign < SILENCE_MS) return null;
  return {
    certain: false,
    message: `The ${what} has started nothing since ${formatLocalTime(lastSign)}, though it should every hour.`,
    fix: `That is normal within an hour of sleep. Otherwise, check that ${entry.scheduler === 'cron' ? 'a cron daemon is running' : 'it is allowed to run in the background'}.`,
  };
}

type AuditState = Pick<ScheduleStatus, 'audit' | 'watching' | 'lastError' | 'problems'>;

/** A broken config or database is often why runs fail, so it must not stop the status from saying so. */
async function readAuditState(paths: Paths, now: number): Promise<AuditState> {
  try {
    const workspace = await openWorkspace(paths, () => now);
    try {
      const { lastRunAt, nextScheduledAt, due, lastError } = getAuditStatus(workspace);
      const release = lockWatcher(paths);
      release?.();
      const audit = { cron: workspace.config.audit.cron, lastAt: lastRunAt, due, nextAt: nextScheduledAt };
      return { audit, watching: release === null, lastError, problems: [] };
    } finally {
      workspace.store.close();
    }
  } catch (error) {
    const audit = { cron: null, lastAt: null, due: false, nextAt: null };
    return { audit, watching: false, lastError: null, problems: [{ certain: true, ...describeError(error) }] };
  }
}

export async function readScheduleStatus(paths: Paths, now: number): Promise<ScheduleStatus> {
  const entry = readScheduleEntry(paths);
  const launches = readLaunchHistory(scheduleFolder(paths));
  const audits = await readAuditState(paths, now);
  const problem = entry && findProblem(paths, entry, launches, now);
  const errors = [launches.lastError, audits.lastError].flatMap((error) => error ?? []);
  return {
    ...audits,
    entry,
    lastRun: launches.lastRun,
    lastError: errors.toSorted((a, b) => b.at - a.at)[0] ?? null,
    nextRunAt: entry && nextCheckTime(entry.minutes, now),
    problems: [...audits.problems, ...(problem ? [problem] : [])],
  };
}
