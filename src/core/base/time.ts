import { UserError } from './user-error.ts';

/** Times are milliseconds since 1970 everywhere inside, and ISO 8601 in JSON output. */
export type Clock = () => number;

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** The latest time that every part of the program can still write with a four-digit year. */
export const MAX_TIME = Date.UTC(9999, 0);

export function formatIsoTime(at: number): string {
  return new Date(at).toISOString();
}

/** The date in the user's time zone, as 2026-03-22. */
export function formatLocalDate(at: number): string {
  return formatLocalTime(at).slice(0, 10);
}

/** The date in the user's time zone, as Mar 22. */
export function formatShortDate(at: number): string {
  const [, month, day] = new Date(at).toDateString().split(' ');
  return `${month} ${Number(day)}`;
}

/** The time in the user's time zone, as 2026-03-22 09:05. */
export function formatLocalTime(at: number): string {
  const shifted = at - new Date(at).getTimezoneOffset() * MINUTE;
  return formatIsoTime(shifted).slice(0, 16).replace('T', ' ');
}

/** More than a day ahead, which no time zone explains: it was recorded under a wrong clock, or the clock is wrong now. */
export function isInFuture(at: number, now: number): boolean {
  return at > now + DAY;
}

export function wholeDaysBetween(from: number, to: number): number {
  return Math.max(0, Math.floor((to - from) / DAY));
}

/** "40 s", "12 min", "3.5 h". */
export function formatDuration(ms: number): string {
  if (ms < 1.5 * MINUTE) return `${Math.round(ms / 1000)} s`;
  return ms < 1.5 * HOUR ? `${Math.round(ms / MINUTE)} min` : `${(ms / HOUR).toFixed(1)} h`;
}

/** From `since` up to, but not including, `until`. An end that is left out is open. */
export interface Period {
  readonly since?: number;
  readonly until?: number;
}

export function isInPeriod(at: number, { since, until }: Period): boolean {
  return (since === undefined || at >= since) && (until === undefined || at < until);
}

/** "from 2026-03-01 to 2026-03-31", with the last day included. Empty for all time. */
export function describePeriod({ since, until }: Period): string {
  const from = since === undefined ? [] : [`${until === undefined ? 'since' : 'from'} ${formatLocalDate(since)}`];
  const to = until === undefined ? [] : [`${since === undefined ? 'up to' : 'to'} ${formatLocalDate(until - 1)}`];
  return [...from, ...to].join(' ');
}

export const PERIOD_HINT = 'Give a date such as 2026-03-22, or a time ago such as 30d or 6w.';

/** So many days or weeks ago, or a local day: its start for `since`, and its end for `until`. Null for anything else. */
export function parsePeriodTime(value: string, end: keyof Period): number | null {
  const [, count, unit] = /^(\d{1,4})([dw])$/i.exec(value.trim()) ?? [];
  if (unit) return Date.now() - Number(count) * (unit.toLowerCase() === 'w' ? 7 : 1) * DAY;
  const day = new Date(`${value.trim()}T00:00`);
  if (Number.isNaN(day.getTime()) || formatLocalDate(day.getTime()) !== value.trim()) return null;
  return day.setDate(day.getDate() + (end === 'until' ? 1 : 0));
}

export function toPeriod({ since, until }: Period): Period {
  if (since !== undefined && until !== undefined && since >= until)
    throw new UserError('--since is later than --until, so the period is empty.', 'Swap the two.');
  return { since, until };
}

export function withIsoTime<Item extends { readonly at: number }>(item: Item): Omit<Item, 'at'> & { at: string } {
  return { ...item, at: formatIsoTime(item.at) };
}
