import { DAY, localDay, wholeDaysBetween } from '../../../core/base/time.ts';
import { counted } from '../../../core/base/wording.ts';
import { table } from '../../../core/text/table.ts';
import { oneLine, paint, type Style, shownPath, type Terminal, wrap } from '../../../core/text/terminal.ts';
import { DEAD_REASONS, hasFlags, listedSkills, totalTokens, type UsageReport } from '../usage.ts';
import { adviceFor, DEAD_ADVICE, staleAdvice } from '../usage-advice.ts';
import { deadTable, excludedTable, orphanTable, usedTable } from './usage-tables.ts';

/** Between them, a team's members have any number of skills of their own. */
const TEAM_ORPHANS = 20;

function heading(terminal: Terminal, style: Style, title: string, rest: string): string {
  return wrap(terminal, `${title} ${rest}`, '', '  ').replace(title, paint(terminal, style, title));
}

function advice(terminal: Terminal, text: string): string {
  return wrap(terminal, `→ ${oneLine(text)}`, '  ', '    ');
}

function noHistory(terminal: Terminal, { transcripts, telemetryFile }: UsageReport): string {
  return transcripts === null
    ? `No history in ${shownPath(terminal, telemetryFile)}: it records no invocation, so no skill can be judged.`
    : `No history yet in ${shownPath(terminal, transcripts)}: use Claude Code for a while, or try \`skill-health demo\`.`;
}

/** What the report rests on, and where that falls short of what it might seem to say. */
function evidence({ observed: { from, to, sessions }, days, generatedAt, team }: UsageReport): string[] {
  if (from === null || to === null) return [];
  const span = Math.max(1, Math.ceil((to - from) / DAY));
  const quietFor = wholeDaysBetween(to, generatedAt);
  const breadth = team ? [counted(team.machines, 'machine')] : sessions > 0 ? [counted(sessions, 'session')] : [];
  const extent = [counted(span, 'day'), ...breadth].join(', ');
  return [
    `${team ? "The team's history" : 'History'}: ${localDay(from)} to ${localDay(to)} (${extent}).`,
    ...(team?.machines === 1 ? ['No other machine has pushed yet.'] : []),
    ...(span < days
      ? [`That is less than ${counted(days, 'day')}, so a skill that you need rarely may look dead.`]
      : []),
    ...(quietFor > days ? [`Nothing is recorded for the last ${counted(quietFor, 'day')}, so nothing is active.`] : []),
  ];
}

function deadSections(terminal: Terminal, report: UsageReport): string[] {
  const never = report.team
    ? "never invoked by anyone (the reasons are this machine's)"
    : 'never invoked in this history';
  const groups = DEAD_REASONS.flatMap((reason) => {
    const entries = report.dead.filter((entry) => entry.reason === reason);
    if (entries.length === 0) return [];
    const { meaning } = DEAD_ADVICE[reason];
    const title = heading(terminal, 'bold', reason, `(${entries.length}): ${meaning}`);
    return [title, deadTable(terminal, entries), advice(terminal, adviceFor(reason, entries))].join('\n');
  });
  if (groups.length === 0) return [];
  return [heading(terminal, 'red', 'DEAD', `(${report.dead.length}): ${never}`), ...groups];
}

function idleSection(terminal: Terminal, { idlePlugins }: UsageReport): string[] {
  if (idlePlugins.length === 0) return [];
  const rows = idlePlugins.map(({ plugin, skills, listingTokens }) => [plugin, `${skills}`, `${listingTokens}`]);
  const lines = [
    heading(terminal, 'bold', 'Idle plugins', `(${rows.length}): none of their skills was invoked`),
    table(
      terminal,
      [{ title: 'Plugin' }, { title: 'Dead', align: 'right' }, { title: '~Tokens', align: 'right' }],
      rows,
    ),
    advice(terminal, 'Unless you use its agents, hooks or servers, run `skill-health retire <plugin> --plugin`.'),
  ];
  return [lines.join('\n')];
}

function section<Entry>(
  terminal: Terminal,
  [style, title, meaning]: readonly [Style, string, string],
  entries: readonly Entry[],
  draw: (terminal: Terminal, entries: readonly Entry[]) => string,
  ...after: readonly string[]
): string[] {
  if (entries.length === 0) return [];
  const head = heading(terminal, style, title, `(${entries.length}): ${meaning}`);
  return [[head, draw(terminal, entries), ...after].join('\n')];
}

function summary(terminal: Terminal, report: UsageReport): string {
  const { dead, stale, active, excluded } = report;
  const listed = listedSkills(report);
  if (listed.length === 0) {
    return `No skills are installed in ${shownPath(terminal, report.skillsDir)}, in this project or by a plugin.`;
  }
  const counts = `${active.length} active, ${stale.length} stale, ${dead.length} dead, ${excluded.length} excluded`;
  const unused = hasFlags(report)
    ? `, ${counted(totalTokens([...dead, ...stale]), 'token')} of that for dead and stale ones`
    : '';
  return (
    `${counted(listed.length, 'skill')}: ${counts}.\nListing them in full takes about ` +
    `${counted(totalTokens(listed), 'token')} in every session${unused}. Token figures are estimates.`
  );
}

/** The report for a terminal. A quiet one has dead and stale skills only, and is empty when there are none. */
export function renderUsage(terminal: Terminal, report: UsageReport, options: { quiet?: boolean } = {}): string {
  // Silence would pass for the all-clear on skills that nothing is known of.
  if (options.quiet && !hasFlags(report) && report.unobserved.length === 0) return '';
  if (report.observed.from === null && !hasFlags(report) && report.active.length === 0) {
    return noHistory(terminal, report);
  }
  const { stale, orphans, active, excluded } = report;
  const days = counted(report.days, 'day');
  const onStale = advice(terminal, staleAdvice(stale));
  const flagged = [
    ...deadSections(terminal, report),
    ...idleSection(terminal, report),
    ...section(terminal, ['yellow', 'STALE', `last invoked more than ${days} ago`], stale, usedTable, onStale),
  ];
  const notListed = "invoked, but not installed here (built in, removed, or another project's)";
  const shown = report.team ? orphans.slice(0, TEAM_ORPHANS) : orphans;
  const more = shown.length < orphans.length ? [`  and ${orphans.length - shown.length} more, which --json lists`] : [];
  const others = (): string[] => [
    ...section(terminal, ['cyan', 'ORPHAN', notListed], orphans, () => orphanTable(terminal, shown), ...more),
    ...section(terminal, ['green', 'ACTIVE', `last invoked at most ${days} ago`], active, usedTable),
    ...section(terminal, ['dim', 'EXCLUDED', 'switched off, or user-invocable: false'], excluded, excludedTable),
  ];
  // The totals come last, where they are still on the screen after a long list.
  return [
    wrap(terminal, evidence(report).join(' ')),
    ...flagged,
    ...(options.quiet ? [] : others()),
    wrap(terminal, summary(terminal, report)),
  ].join('\n\n');
}
