import { nameAgent } from '../../../agents/registry/agents.ts';
import { pluralize } from '../../../core/base/strings.ts';
import { DAY, formatLocalDate, wholeDaysBetween } from '../../../core/base/time.ts';
import { formatTable, type TableColumn } from '../../../core/text/table.ts';
import {
  colorize,
  displayPath,
  type Terminal,
  type TextStyle,
  toSingleLine,
  wrapText,
} from '../../../core/text/terminal.ts';
import { describeDeadReason, formatDeadAdvice, formatStaleAdvice } from '../advice.ts';
import {
  allListedSkills,
  canRetire,
  DEAD_REASONS,
  type DeadReason,
  type DeadSkill,
  hasDeadOrStale,
  sumListingTokens,
  type UsageReport,
} from '../types.ts';
import {
  renderDeadTable,
  renderExcludedTable,
  renderOrphanTable,
  renderOtherReads,
  renderUsedTable,
} from './tables.ts';

/** Limits the list, since a team's members may have many personal skills. */
const TEAM_ORPHANS = 20;

const UNSEEN = 'Use in Cowork, on claude.ai or in cloud sessions is not recorded here.';

function renderHeading(terminal: Terminal, style: TextStyle, title: string, rest: string): string {
  return wrapText(terminal, `${title} ${rest}`, '', '  ').replace(title, colorize(terminal, style, title));
}

function renderAdvice(terminal: Terminal, text: string): string {
  return wrapText(terminal, `→ ${toSingleLine(text)}`, '  ', '    ');
}

function renderNoHistory(terminal: Terminal, { transcripts, telemetryFile, agent }: UsageReport): string {
  if (agent !== undefined) return `The history has no session of ${nameAgent(agent)}.`;
  return transcripts === null
    ? `No history in ${displayPath(terminal, telemetryFile)}: it records no invocation, so no skill can be judged.`
    : `No history yet in ${displayPath(terminal, transcripts)}: use Claude Code for a while, or try \`skill-health demo\`.`;
}

/** The period that the report covers, with warnings when it is too short or too old. */
function describeHistory({ observed: { from, to, sessions }, days, generatedAt, team, agent }: UsageReport): string[] {
  if (from === null || to === null) return [];
  const span = Math.max(1, Math.ceil((to - from) / DAY));
  const quietFor = wholeDaysBetween(to, generatedAt);
  const breadth = team ? [pluralize(team.machines, 'machine')] : sessions > 0 ? [pluralize(sessions, 'session')] : [];
  const extent = [pluralize(span, 'day'), ...breadth].join(', ');
  return [
    `${team ? "The team's history" : agent ? `${nameAgent(agent)}'s history` : 'History'}: ${formatLocalDate(from)} to ${formatLocalDate(to)} (${extent}).`,
    ...(team?.machines === 1 ? ['No other machine has pushed yet.'] : []),
    ...(span < days
      ? [`That is less than ${pluralize(days, 'day')}, so a skill that you need rarely may look dead.`]
      : []),
    ...(quietFor > days
      ? [`Nothing is recorded for the last ${pluralize(quietFor, 'day')}, so nothing is active.`]
      : []),
  ];
}

function deadSections(terminal: Terminal, report: UsageReport): string[] {
  const never = report.team
    ? "never invoked by anyone (the reasons are this machine's)"
    : 'never invoked in this history';
  // What to do about a skill depends on whether Claude Code loads it.
  const ofOneReason = (reason: DeadReason): DeadSkill[][] =>
    [true, false].map((isMain) =>
      report.dead.filter((entry) => entry.reason === reason && canRetire(entry) === isMain),
    );
  const groups = DEAD_REASONS.flatMap(ofOneReason).flatMap((entries) => {
    const [first] = entries;
    if (!first) return [];
    const { reason } = first;
    const title = renderHeading(terminal, 'bold', reason, `(${entries.length}): ${describeDeadReason(first)}`);
    return [
      title,
      renderDeadTable(terminal, entries),
      ...renderOtherReads(terminal, entries),
      renderAdvice(terminal, formatDeadAdvice(reason, entries)),
    ].join('\n');
  });
  if (groups.length === 0) return [];
  const heading = renderHeading(terminal, 'red', 'DEAD', `(${report.dead.length}): ${never}`);
  return [`${heading}\n${wrapText(terminal, UNSEEN, '  ')}`, ...groups];
}

function renderIdlePlugins(terminal: Terminal, plugins: UsageReport['idlePlugins']): string {
  const rows = plugins.map(({ plugin, skills, listingTokens }) => [plugin, `${skills}`, `${listingTokens}`]);
  const columns: TableColumn[] = [
    { title: 'Plugin' },
    { title: 'Dead', align: 'right' },
    { title: '~Tokens', align: 'right' },
  ];
  const fix = 'Unless you use its agents, hooks or servers, run `skill-health retire <plugin> --plugin`.';
  return `${formatTable(terminal, columns, rows)}\n${renderAdvice(terminal, fix)}`;
}

function renderSection<Entry>(
  terminal: Terminal,
  [style, title, meaning]: readonly [TextStyle, string, string],
  entries: readonly Entry[],
  draw: (terminal: Terminal, entries: readonly Entry[]) => string,
  ...after: readonly string[]
): string[] {
  if (entries.length === 0) return [];
  const head = renderHeading(terminal, style, title, `(${entries.length}): ${meaning}`);
  return [[head, draw(terminal, entries), ...after].join('\n')];
}

function renderSummary(terminal: Terminal, report: UsageReport): string {
  const { dead, stale, active, excluded } = report;
  const listed = allListedSkills(report);
  if (listed.length === 0) {
    return `No skills are installed in ${displayPath(terminal, report.skillsDir)}, in this project or by a plugin.`;
  }
  const counts = `${active.length} active, ${stale.length} stale, ${dead.length} dead, ${excluded.length} excluded`;
  const unused = hasDeadOrStale(report)
    ? `, ${pluralize(sumListingTokens([...dead, ...stale]), 'token')} of that for dead and stale ones`
    : '';
  return (
    `${pluralize(listed.length, 'skill')}: ${counts}.\nListing them in full takes about ` +
    `${pluralize(sumListingTokens(listed), 'token')} in every session${unused}. Token figures are estimates.`
  );
}

/** The report for a terminal. A quiet one has dead and stale skills only, and is empty when there are none. */
export function renderUsage(terminal: Terminal, report: UsageReport, options: { quiet?: boolean } = {}): string {
  // With no history, empty output would wrongly suggest that all skills are in use.
  const hasNoHistory = report.unobserved.length > 0 && report.observed.from === null;
  if (options.quiet && !hasDeadOrStale(report) && !hasNoHistory) return '';
  if (report.observed.from === null && !hasDeadOrStale(report) && report.active.length === 0) {
    return renderNoHistory(terminal, report);
  }
  const { stale, orphans, active, excluded, idlePlugins: idle } = report;
  const days = pluralize(report.days, 'day');
  const onStale = renderAdvice(terminal, formatStaleAdvice(stale));
  const flagged = [
    ...deadSections(terminal, report),
    ...renderSection(terminal, ['bold', 'Idle plugins', 'none of their skills was used'], idle, renderIdlePlugins),
    ...renderSection(terminal, ['yellow', 'STALE', `last used more than ${days} ago`], stale, renderUsedTable, onStale),
  ];
  const unjudged =
    report.unobserved.length > 0
      ? [
          wrapText(
            terminal,
            `${pluralize(report.unobserved.length, 'skill')} cannot be judged: no agent that loads ${report.unobserved.length === 1 ? 'it' : 'them'} has any history.`,
          ),
        ]
      : [];
  const notListed = "invoked, but not installed here (built in, removed, or another project's)";
  const shown = report.team ? orphans.slice(0, TEAM_ORPHANS) : orphans;
  const more = shown.length < orphans.length ? [`  and ${orphans.length - shown.length} more, which --json lists`] : [];
  const others = (): string[] => [
    ...renderSection(
      terminal,
      ['cyan', 'ORPHAN', notListed],
      orphans,
      () => renderOrphanTable(terminal, shown),
      ...more,
    ),
    ...renderSection(terminal, ['green', 'ACTIVE', `last used at most ${days} ago`], active, renderUsedTable),
    ...renderSection(
      terminal,
      ['dim', 'EXCLUDED', 'switched off, or user-invocable: false'],
      excluded,
      renderExcludedTable,
    ),
  ];
  // The totals come last, where they are still on the screen after a long list.
  return [
    wrapText(terminal, describeHistory(report).join(' ')),
    ...flagged,
    ...(options.quiet ? [] : others()),
    ...unjudged,
    wrapText(terminal, renderSummary(terminal, report)),
  ].join('\n\n');
}
