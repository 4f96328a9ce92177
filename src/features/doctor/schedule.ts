import { formatLocalTime } from '../../core/base/time.ts';
import type { Paths } from '../../core/system/paths.ts';
import { readScheduleStatus } from '../watch/schedule/status.ts';
import { SCHEDULE_ENTRY_LABELS } from '../watch/schedule/types.ts';
import { type CheckOutcome, checkWarning, failedCheck, passedCheck } from './result.ts';

export async function checkSchedule(paths: Paths, now: number): Promise<CheckOutcome[]> {
  const { entry, watching, audit, lastError, problems } = await readScheduleStatus(paths, now);
  if (problems.length > 0) {
    return problems.map(({ certain, message, fix }) => (certain ? failedCheck : checkWarning)(message, fix));
  }
  if (entry === null && !watching) {
    const fix = 'Run `skill-health schedule install`, or keep `skill-health watch` running.';
    return [checkWarning('No audit is scheduled.', fix)];
  }
  if (lastError && audit.due && lastError.at > Math.max(audit.lastAt ?? 0, entry?.installedAt ?? 0)) {
    const message = `The audit failed at ${formatLocalTime(lastError.at)}: ${lastError.message}`;
    return [failedCheck(message, 'Run `skill-health audit` to try again and see it.')];
  }
  const runner = entry ? `A ${SCHEDULE_ENTRY_LABELS[entry.scheduler]}` : 'The watcher';
  const next = audit.due || audit.nextAt === null ? 'is due' : `is at ${formatLocalTime(audit.nextAt)}`;
  return [passedCheck(`${runner} runs the audit. The next ${next}.`)];
}
