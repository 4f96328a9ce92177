import { describePeriod } from '../../../core/base/time.ts';
import { hasRealSuite, isFailingFromStart, summarizeHealth } from '../../../core/domain/assessment.ts';
import { listOpenProblems } from '../../../core/domain/problem.ts';
import { isBelowHealthy } from '../../../core/domain/verdict.ts';
import { sumBy } from '../../../core/stats/sum.ts';
import { formatRunCost } from '../../diagnose/view/cost.ts';
import type { Audit, SkillRow } from '../types.ts';

/** A column of figures. `value` is what it sorts by: -1 where there is none. */
interface FigureColumn {
  readonly title: string;
  readonly value: (row: SkillRow) => number;
  readonly text: (row: SkillRow) => string;
}

export const FIGURE_COLUMNS: readonly FigureColumn[] = [
  {
    title: 'Uses',
    value: ({ audited }) => audited?.activity.inPeriod ?? 0,
    text: ({ audited }) => (audited?.activity.inPeriod ?? 0).toLocaleString('en'),
  },
  {
    title: 'Troubled runs',
    value: ({ audited }) => (audited?.totals.cost.runs ? audited.totals.troubled : -1),
    text: ({ audited }) =>
      audited?.totals.cost.runs ? `${audited.totals.troubled} of ${audited.totals.cost.runs}` : '–',
  },
  {
    title: 'Cost per run',
    value: ({ audited }) => audited?.totals.cost.medianUsd ?? -1,
    text: ({ audited }) => {
      const { runs = 0, medianUsd = null, lowOutputRuns = 0 } = audited?.totals.cost ?? {};
      return runs > 0 ? formatRunCost({ costUsd: medianUsd, lowOutput: lowOutputRuns > 0 }) : '–';
    },
  },
  {
    title: 'Listing tokens',
    value: ({ listingTokens }) => listingTokens,
    text: ({ listingTokens, path }) => (path === null ? '–' : listingTokens.toLocaleString('en')),
  },
];

export function describeTable({ periods, rows }: Audit): string {
  const tokens = sumBy(rows, ({ listingTokens }) => listingTokens);
  const listing =
    tokens > 0 ? ` Listing the skills adds up to about ${tokens.toLocaleString('en')} tokens to a session.` : '';
  return `Uses and runs are counted ${describePeriod(periods.table) || 'over the whole history'}. Cost per run is the median: + means at least, and ? no known price.${listing}`;
}

export interface HealthLabel {
  readonly tone: 'error' | 'warning' | 'good' | 'note';
  readonly word: string;
}

/** Null when its runs show no problem and it has no suite to pass. */
export function labelHealth({ audited }: SkillRow): HealthLabel | null {
  if (audited === null) return null;
  const { assessment } = audited;
  if (assessment === null) return { tone: 'error', word: 'not assessed' };
  if (isFailingFromStart(assessment)) return { tone: 'warning', word: 'failing from the start' };
  if (assessment.alarm === 'confirmed') return { tone: 'error', word: 'confirmed decline' };
  if (listOpenProblems(assessment).length > 0) return { tone: 'warning', word: summarizeHealth(assessment) };
  if (!hasRealSuite(assessment) && !isBelowHealthy(assessment.health)) return null;
  if (assessment.health === 'unknown') return { tone: 'note', word: 'too little graded' };
  if (assessment.health === 'healthy') return { tone: 'good', word: 'healthy' };
  return { tone: 'warning', word: `${assessment.health}${assessment.alarm === 'suspected' ? ', unconfirmed' : ''}` };
}

/** The groups that the header counts. A row has one status, and may be in the others too. */
export const ROW_GROUPS = [
  'active',
  'stale',
  'dead',
  'too new',
  'does not load',
  'off',
  'background',
  'unknown',
  'built in',
  'not installed',
  'with open problems',
  'with a confirmed decline',
  'healthy',
] as const;
export type RowGroup = (typeof ROW_GROUPS)[number];

export function listRowGroups(row: SkillRow): RowGroup[] {
  const [diagnosis, health] = [row.audited?.diagnosis, labelHealth(row)?.word];
  return [
    row.status,
    ...(diagnosis && listOpenProblems(diagnosis).length > 0 ? (['with open problems'] as const) : []),
    ...(health === 'confirmed decline' ? (['with a confirmed decline'] as const) : []),
    ...(health === 'healthy' ? ([health] as const) : []),
  ];
}
