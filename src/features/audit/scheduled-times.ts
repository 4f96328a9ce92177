import { createTask, type ParsedFields, validateDetailed } from 'node-cron';
import { UserError } from '../../core/base/user-error.ts';
import type { Workspace } from '../../engine/store/workspace.ts';

/** 29 February falls on a given weekday once in 28 years, or 40 across a century. */
const MAX_DAYS_TO_SEARCH = 41 * 366;

type CronSettings = Pick<Workspace, 'paths' | 'config'>;

function invalidCronError({ paths, config }: CronSettings, cause: string): UserError {
  return new UserError(
    `${paths.config}: audit.cron "${config.audit.cron}" is not a schedule: ${cause}.`,
    'Write minute, hour, day of the month, month and weekday, such as "0 9 * * 1" for Mondays at 9:00.',
  );
}

/** A time that daylight saving skips counts as an hour later, and a time that it repeats counts once. */
function listTimesOnDay(day: Date, { hour, minute, second }: ParsedFields): number[] {
  const minutes = hour.flatMap((h) => minute.map((m) => new Date(day).setHours(h, m, 0, 0)));
  return minutes.flatMap((at) => second.map((s) => at + s * 1000));
}

/**
 * The last scheduled time that is not after `at`, and the next, in local time. node-cron looks only forwards from the
 * present, so it is asked which days match, and the times are worked out here.
 */
export function findScheduledTimes(workspace: CronSettings, at: number): Record<'last' | 'next', number> {
  const { fields, errors } = validateDetailed(workspace.config.audit.cron.trim().replace(/\s+/g, ' '));
  if (!fields) throw invalidCronError(workspace, errors.map(({ message }) => message).join('; '));
  const everyNoon = `0 0 12 ${fields.dayOfMonth} ${fields.month} ${fields.dayOfWeek}`;
  const noons = createTask(everyNoon, () => {}, { timezone: 'UTC' });
  const today = new Date(at);
  const nearest = (step: 1 | -1): number => {
    for (let days = 0; days < MAX_DAYS_TO_SEARCH; days++) {
      const date = [today.getFullYear(), today.getMonth(), today.getDate() + step * days, 12] as const;
      const noon = new Date(...date);
      if (!fields.month.includes(noon.getMonth() + 1) || !noons.match(new Date(Date.UTC(...date)))) continue;
      const times = listTimesOnDay(noon, fields).filter((time) => (step > 0 ? time > at : time <= at));
      if (times.length > 0) return times.reduce((a, b) => (step > 0 ? Math.min(a, b) : Math.max(a, b)));
    }
    throw invalidCronError(workspace, 'no date matches it');
  };
  try {
    return { last: nearest(-1), next: nearest(1) };
  } finally {
    noons.destroy();
  }
}
