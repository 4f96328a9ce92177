import type { Json } from '../../../core/base/json.ts';
import { formatIsoTime, formatLocalTime } from '../../../core/base/time.ts';
import { colorize, displayPath, stripControlChars, type Terminal, wrapText } from '../../../core/text/terminal.ts';
import {
  SCHEDULE_ENTRY_LABELS,
  type ScheduleEntry,
  type SchedulePlan,
  type ScheduleStatus,
  twoDigits,
} from '../schedule/types.ts';

const formatMinutes = ({ minutes }: ScheduleEntry): string =>
  `every hour at ${minutes.map((minute) => `:${twoDigits(minute)}`).join(', ')}`;

export function renderSchedulePlan(terminal: Terminal, { written, launcher }: SchedulePlan): string {
  const parts = [...written, launcher].map(({ file, text }) => {
    const heading =
      file === null ? 'Would put this line in your crontab:' : `Would write ${displayPath(terminal, file)}:`;
    return `${colorize(terminal, 'bold', heading)}\n${stripControlChars(text).trimEnd()}`;
  });
  return [colorize(terminal, 'bold', 'Dry run: nothing was scheduled.'), ...parts].join('\n\n');
}

export function renderScheduled(terminal: Terminal, entry: ScheduleEntry, cron: string, weeklyUsd: number): string {
  const details = [
    `Audits follow audit.cron, "${cron}". It checks ${formatMinutes(entry)}, and so catches up after sleep.`,
    weeklyUsd > 0
      ? `Audits may spend up to $${weeklyUsd} a week on a model (budget.weeklyUsd).`
      : 'Audits call no model and cost nothing, until you set budget.weeklyUsd.',
    'When one finds something new, your next Claude Code session tells you.',
    'To see its runs: skill-health schedule status',
    'To remove it: skill-health schedule remove',
  ];
  return [
    colorize(terminal, 'bold', `Scheduled the audit with a ${SCHEDULE_ENTRY_LABELS[entry.scheduler]}.`),
    ...details.map((line) => wrapText(terminal, line, '  ', '    ')),
  ].join('\n');
}

export function renderUnscheduled(terminal: Terminal, entry: ScheduleEntry | null): string {
  const text = entry ? `Removed the audit's ${SCHEDULE_ENTRY_LABELS[entry.scheduler]}.` : 'No audit is scheduled.';
  return colorize(terminal, 'bold', text);
}

function lastRunText({ lastRun }: ScheduleStatus): string {
  if (lastRun === null) return 'none yet';
  const outcome = lastRun.code === null ? 'still running, or cut off' : lastRun.code === 0 ? 'ok' : 'failed';
  return `${formatLocalTime(lastRun.at)}, ${outcome}`;
}

function nextAuditText({ audit, nextRunAt }: ScheduleStatus): string {
  if (audit.nextAt === null) return 'unknown';
  const next = `${formatLocalTime(audit.nextAt)} ("${audit.cron}")`;
  return audit.due ? `due ${nextRunAt ? 'at the next run' : 'now'}, then ${next}` : next;
}

export function renderScheduleStatus(terminal: Terminal, status: ScheduleStatus): string {
  const { entry, watching, audit, lastError, nextRunAt, problems } = status;
  const headlines = [
    entry && `Scheduled with a ${SCHEDULE_ENTRY_LABELS[entry.scheduler]} (${entry.name}), ${formatMinutes(entry)}.`,
    watching ? '`skill-health watch` is running, and starts audits when they are due.' : null,
  ].filter((line) => line !== null);
  if (headlines.length === 0)
    headlines.push('No audit is scheduled. To have one run by itself: skill-health schedule install');
  const noAudit = audit.cron === null ? 'unknown' : 'none yet';
  const rows = {
    ...(nextRunAt && { 'Last run': lastRunText(status), 'Next run': formatLocalTime(nextRunAt) }),
    'Last audit': audit.lastAt === null ? noAudit : formatLocalTime(audit.lastAt),
    'Next audit': nextAuditText(status),
    'Last error': lastError ? `${formatLocalTime(lastError.at)}: ${lastError.message}` : 'none',
  };
  return [
    ...headlines.map((line) => colorize(terminal, 'bold', wrapText(terminal, line))),
    ...Object.entries(rows).map(([label, value]) => wrapText(terminal, value, `  ${label.padEnd(12)}`, ' '.repeat(14))),
    ...problems.map(
      ({ certain, message, fix }) =>
        `\n${colorize(terminal, certain ? 'red' : 'yellow', wrapText(terminal, message))}\n${wrapText(terminal, fix)}`,
    ),
  ].join('\n');
}

export function scheduleJson(status: ScheduleStatus): Json {
  const { entry, watching, lastRun, nextRunAt, lastError, audit, problems } = status;
  const iso = (at: number | null): string | null => (at === null ? null : formatIsoTime(at));
  return {
    installed: entry !== null,
    scheduler: entry?.scheduler ?? null,
    name: entry?.name ?? null,
    files: entry?.files ?? [],
    watching,
    lastRun: lastRun && { at: formatIsoTime(lastRun.at), code: lastRun.code },
    nextRun: iso(nextRunAt),
    lastError: lastError && { at: formatIsoTime(lastError.at), message: lastError.message },
    audit: { cron: audit.cron, last: iso(audit.lastAt), next: iso(audit.nextAt), due: audit.due },
    problems: problems.map(({ message, fix }) => ({ message, fix })),
  };
}
