import { type Command, InvalidArgumentError } from 'commander';
import { DAY, formatLocalDate, type Period } from '../../core/base/time.ts';
import { UserError } from '../../core/base/user-error.ts';

/** The start of a local day, `laterDays` after the one typed, or the time so many days or weeks ago. */
function parseTime(value: string, laterDays: number): number {
  const [, count, unit] = /^(\d{1,4})([dw])$/i.exec(value.trim()) ?? [];
  if (unit) return Date.now() - Number(count) * (unit.toLowerCase() === 'w' ? 7 : 1) * DAY;
  const day = new Date(`${value.trim()}T00:00`);
  if (Number.isNaN(day.getTime()) || formatLocalDate(day.getTime()) !== value.trim())
    throw new InvalidArgumentError('Give a date such as 2026-03-22, or a time ago such as 30d or 6w.');
  return day.setDate(day.getDate() + laterDays);
}

/** Adds `--since` and `--until`. `what` is what they limit, such as "only runs". */
export function addPeriodFlags(command: Command, what: string): Command {
  return command
    .option('--since <when>', `${what} from this date (2026-03-22) or this long ago (30d, 6w)`, (value) =>
      parseTime(value, 0),
    )
    .option('--until <when>', `${what} up to and including this date`, (value) => parseTime(value, 1));
}

export function toPeriod({ since, until }: Period): Period {
  if (since !== undefined && until !== undefined && since >= until)
    throw new UserError('--since is later than --until, so the period is empty.', 'Swap the two.');
  return { since, until };
}
