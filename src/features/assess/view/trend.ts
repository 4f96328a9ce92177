import { formatLocalDate } from '../../../core/base/time.ts';
import { type Assessment, hasRealSuite, nameHealth } from '../../../core/domain/assessment.ts';
import { isBelowHealthy } from '../../../core/domain/verdict.ts';
import { formatTable } from '../../../core/text/table.ts';
import { colorize, type Terminal, wrapText } from '../../../core/text/terminal.ts';

const MAX_ROWS = 6;

function percent(passRate: number | null): string {
  return passRate === null ? '-' : `${passRate}%`;
}

/** The last rows of a table, under a title. */
function renderLastRows(
  terminal: Terminal,
  title: string,
  columns: Parameters<typeof formatTable>[1],
  rows: string[][],
): string {
  const note = rows.length > MAX_ROWS ? ` (the last ${MAX_ROWS} of ${rows.length})` : '';
  return `${colorize(terminal, 'bold', title)}${note}\n${formatTable(terminal, columns, rows.slice(-MAX_ROWS))}`;
}

function renderAssessments(terminal: Terminal, assessment: Assessment): string {
  const { trend, logged } = assessment;
  const stored = trend.map(({ at, passRate, health, sampled, revision, suiteId }, index) => [
    formatLocalDate(at),
    percent(passRate),
    // Another suite may have been the general one.
    health === 'healthy' && suiteId !== assessment.suiteId ? 'passing' : nameHealth(assessment, health),
    `${sampled}`,
    revision ?? '-',
    index > 0 && suiteId !== trend[index - 1]?.suiteId ? 'other suite' : '',
  ]);
  const fromLog = logged.map(({ day, passRate, health, byHand }) => {
    return [
      day,
      percent(passRate),
      nameHealth(assessment, health),
      '-',
      '-',
      byHand ? 'logged by hand' : 'from the log',
    ];
  });
  // The last stored one is this assessment, which stays last even when it is the same as an old one.
  const earlier = [...fromLog, ...stored.slice(0, -1)].sort(([a = ''], [b = '']) => a.localeCompare(b));
  const rows = [...earlier, ...stored.slice(-1)];
  const columns = [
    { title: 'Assessed' },
    { title: 'Pass rate', align: 'right' },
    { title: 'Health' },
    { title: 'Sampled', align: 'right', optional: true },
    { title: 'Revision', optional: true },
    { title: '' },
  ] as const;
  return renderLastRows(terminal, 'Trend', columns, rows);
}

function renderRevisions(terminal: Terminal, assessment: Assessment): string {
  const rows = assessment.revisions.map(({ revision, runs, lastAt, passRate, health }) => [
    revision,
    percent(passRate),
    nameHealth(assessment, health),
    `${runs}`,
    formatLocalDate(lastAt),
  ]);
  const columns = [
    { title: 'Revision' },
    { title: 'Pass rate', align: 'right' },
    { title: 'Health' },
    { title: 'Runs', align: 'right', optional: true },
    { title: 'Last run', optional: true },
  ] as const;
  return renderLastRows(terminal, 'By revision, on its last runs', columns, rows);
}

/** Earlier assessments and earlier revisions. The revisions give a trend even on the first assessment. */
export function renderTrend(terminal: Terminal, assessment: Assessment): string {
  const { trend, logged, revisions, sampled } = assessment;
  // Rows that all pass the general suite say nothing.
  if (!hasRealSuite(assessment) && ![...trend, ...logged, ...revisions].some(({ health }) => isBelowHealthy(health)))
    return '';
  const parts = [
    trend.length > 1 || logged.length > 0
      ? renderAssessments(terminal, assessment)
      : sampled > 0 &&
        wrapText(terminal, 'Trend: none yet. This is the first assessment stored on this machine.', '', '  '),
    revisions.length > 1 &&
      revisions.some(({ passRate }) => passRate !== null) &&
      renderRevisions(terminal, assessment),
  ];
  return parts.filter(Boolean).join('\n\n');
}
