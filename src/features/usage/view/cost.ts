import { groupBy } from '../../../core/base/maps.ts';
import { pluralize } from '../../../core/base/strings.ts';
import { describePeriod, formatDuration, formatIsoTime } from '../../../core/base/time.ts';
import type { CostSummary } from '../../../core/domain/cost-summary.ts';
import type { UsageCostResult } from '../../../core/domain/results.ts';
import { formatTable, type TableColumn } from '../../../core/text/table.ts';
import { colorize, type Terminal, wrapText } from '../../../core/text/terminal.ts';
import { describeCostMarks, describeOutlierRun, formatRunCost, formatTokens } from '../../diagnose/view/cost.ts';
import type { CostReport } from '../cost-report.ts';

/** Only the costliest skills get a note on a run that makes their total misleading. */
const SKILLS_WITH_NOTES = 5;

const COLUMNS: readonly TableColumn[] = [
  { title: 'SKILL' },
  ...['RUNS', 'COST', 'MEDIAN'].map((title) => ({ title, align: 'right' as const })),
  ...['TOKENS', 'WORK', 'MEDIAN'].map((title) => ({ title, align: 'right' as const, optional: true })),
];

function toCells(cost: CostSummary): string[] {
  const lowOutput = cost.lowOutputRuns > 0;
  return [
    String(cost.runs),
    formatRunCost({ costUsd: cost.totalUsd, lowOutput: lowOutput || cost.unpricedRuns > 0 }),
    formatRunCost({ costUsd: cost.medianUsd, lowOutput }),
    formatTokens(cost.tokens),
    formatDuration(cost.totalMs),
    formatDuration(cost.medianMs ?? 0),
  ];
}

export function costJson({ period: { since, until }, ...report }: CostReport): UsageCostResult {
  const iso = (at: number | undefined): string | null => (at === undefined ? null : formatIsoTime(at));
  return { since: iso(since), until: iso(until), ...report };
}

export function renderCost(terminal: Terminal, { period, skills, total, unstoredRuns }: CostReport): string {
  const when = describePeriod(period) || 'in the whole history';
  const unstored = unstoredRuns > 0 ? [`Left out: ${pluralize(unstoredRuns, 'use')} with no stored run.`] : [];
  if (skills.length === 0) return wrapText(terminal, [`No run of a skill is stored ${when}.`, ...unstored].join(' '));
  const namesakes = groupBy(skills, ({ skill }) => skill);
  const rows = skills.map(({ skill, kind, project, ...cost }) => {
    const owner = namesakes.get(skill)?.length === 1 ? undefined : (project?.split(/[/\\]/).at(-1) ?? kind);
    return [owner && owner !== 'unknown' ? `${skill} (${owner})` : skill, ...toCells(cost)];
  });
  const outliers = skills.slice(0, SKILLS_WITH_NOTES).flatMap((cost) => describeOutlierRun(cost, cost.skill) ?? []);
  return [
    colorize(terminal, 'bold', `Cost of skills ${when}`),
    formatTable(terminal, COLUMNS, [...rows, ['All skills', ...toCells(total)]]),
    ...(outliers.length > 0 ? [wrapText(terminal, outliers.join('\n'))] : []),
    colorize(terminal, 'dim', wrapText(terminal, [describeCostMarks(total), ...unstored].join(' '))),
  ].join('\n\n');
}
