import { nameAgent } from '../../../agents/registry/agents.ts';
import { pluralize } from '../../../core/base/strings.ts';
import { formatDuration, formatLocalTime } from '../../../core/base/time.ts';
import { priceRun, summarizeCost } from '../../../core/domain/cost-summary.ts';
import { listIncidentKinds } from '../../../core/domain/incident.ts';
import { MAIN_AGENT, shortId } from '../../../core/domain/invocation.ts';
import type { PriceOverrides } from '../../../core/domain/price-tokens.ts';
import type { RunSummary } from '../../../core/domain/run-summary.ts';
import { formatTable } from '../../../core/text/table.ts';
import { colorize, displayPath, fitLine, type Terminal, toSingleLine, wrapText } from '../../../core/text/terminal.ts';
import { displayWidth } from '../../../core/text/width.ts';
import { describeCostMarks, formatRunCost, formatTokens } from '../../diagnose/view/cost.ts';
import type { ListedRun, RunList } from '../list-runs.ts';
import { listTroubles, quoteIncident } from './incident.ts';

/** The widths of the id, the time and the longest outcome, with the gaps of five columns. */
const FIXED_WIDTH = 8 + 16 + 19 + 10;
const TEXT_WIDTH = { min: 12, max: 40 } as const;
const OUTPUT_LENGTH = 120;
const ENDINGS = {
  completed: 'ok',
  interrupted: 'stopped',
  error: 'outage',
  running: 'running',
  unfinished: 'unfinished',
} as const;

function describeOutcome(summary: RunSummary | null): string {
  if (summary === null) return 'not stored';
  const [first, ...others] = listIncidentKinds(listTroubles(summary.incidents));
  return first === undefined ? ENDINGS[summary.ended] : `! ${first}${others.length > 0 ? ` +${others.length}` : ''}`;
}

function renderTable(terminal: Terminal, runs: readonly ListedRun[], prices: PriceOverrides): string {
  // A wide terminal keeps room for the cost and the working time.
  const showsAgent = runs.some(({ invocation }) => invocation.agent !== MAIN_AGENT);
  const room = terminal.width - FIXED_WIDTH - (showsAgent ? 8 : 0) - (terminal.width < 100 ? 0 : 16);
  const clamp = (width: number): number => Math.max(TEXT_WIDTH.min, Math.min(TEXT_WIDTH.max, Math.floor(width)));
  const longestName = runs.reduce((most, { invocation }) => Math.max(most, displayWidth(invocation.skill)), 0);
  const skillWidth = clamp(Math.min(longestName, room / 2));
  const rows = runs.map(({ invocation: { id, at, skill, agent, route, revision, project }, summary }) => {
    const cost = summary && priceRun(summary, prices);
    return [
      shortId(id),
      formatLocalTime(at),
      fitLine(skill, skillWidth),
      ...(showsAgent ? [agent] : []),
      describeOutcome(summary),
      fitLine(summary?.request ?? '', clamp(room - skillWidth)),
      ...(cost ? [formatRunCost(cost), formatDuration(cost.workMs), formatTokens(cost.tokens)] : ['', '', '']),
      revision ?? '',
      route,
      project === null ? '' : (displayPath(terminal, project).split(/[/\\]/).at(-1) ?? ''),
    ];
  });
  const columns = [
    ...['ID', 'WHEN', 'SKILL', ...(showsAgent ? ['AGENT'] : []), 'OUTCOME'].map((title) => ({ title })),
    { title: 'REQUEST', optional: terminal.width < 80 },
    ...['COST', 'WORK', 'TOKENS'].map((title) => ({ title, optional: true, align: 'right' as const })),
    ...['REVISION', 'ROUTE', 'PROJECT'].map((title) => ({ title, optional: true })),
  ];
  return formatTable(terminal, columns, rows);
}

function renderTroubledRun(terminal: Terminal, { invocation: { id, at, skill, agent }, summary }: ListedRun): string {
  return [
    `${colorize(terminal, 'bold', `${shortId(id)}  ${toSingleLine(skill)}`)}  ${formatLocalTime(at)}${agent === MAIN_AGENT ? '' : `, in ${nameAgent(agent)}`}`,
    ...(summary?.request ? [colorize(terminal, 'dim', `  > ${fitLine(summary.request, terminal.width - 4)}`)] : []),
    ...listTroubles(summary?.incidents ?? []).map((incident) =>
      wrapText(terminal, quoteIncident(incident, OUTPUT_LENGTH), '  ! ', '    '),
    ),
  ].join('\n');
}

export function renderHistory(terminal: Terminal, list: RunList, prices: PriceOverrides): string {
  const { runs, matching, stored, inLoadedSkills } = list;
  const footer = (text: string): string => colorize(terminal, 'dim', wrapText(terminal, text));
  const isCut = runs.length < matching;
  const read = 'To read one: skill-health show <id>';
  if (stored !== null) {
    const of = pluralize(stored, 'stored run');
    if (matching === 0) return `No trouble found in ${of}.`;
    const cut = isCut ? ` Showing the latest ${runs.length}; --limit shows more.` : '';
    const loaded = inLoadedSkills > 0 ? `, ${inLoadedSkills} of them only in a skill that the run loaded` : '';
    return [
      ...runs.map((run) => renderTroubledRun(terminal, run)),
      footer(`${matching} of ${of} had trouble${loaded}.${cut}\n${read}`),
    ].join('\n\n');
  }
  const all = pluralize(matching, 'run');
  const summaries = runs.flatMap(({ summary }) => summary ?? []);
  const table = renderTable(terminal, runs, prices);
  const notes = [
    ...(table.split('\n', 1)[0]?.includes('COST') && summaries.length > 0
      ? [describeCostMarks(summarizeCost(summaries, prices))]
      : []),
    ...(summaries.some(({ trouble }) => trouble) ? ['! marks trouble; --trouble says what happened.'] : []),
    isCut ? `The latest ${runs.length} of ${all}; --limit shows more.` : `${all}.`,
    read,
  ];
  return [table, '', ...notes.map(footer)].join('\n');
}
