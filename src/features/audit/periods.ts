import { DAY, type Period } from '../../core/base/time.ts';
import type { HistorySpan } from '../../core/domain/invocation.ts';

const WEEK = 7 * DAY;
const MAX_BARS = 30;
const MIN_DAYS = 14;
/** A period no longer than this is shown by the day. */
const MAX_DAYS = 35;

/** The time range that the charts cover, split into equal parts. */
export interface ChartPeriods {
  readonly from: number;
  readonly length: number;
  readonly count: number;
}

export interface AuditPeriods {
  /** What the table of skills counts. Without bounds, the whole history. */
  readonly table: Period;
  readonly chart: ChartPeriods;
  /** What the report tells as news. It has no bounds in a first audit. */
  readonly news: Period;
}

/** The charts end with the history, so that a pause in it does not leave them empty. */
function chooseChartPeriods({ from, to }: HistorySpan, { since, until }: Period, now: number): ChartPeriods {
  const lastAt = Math.min(now, to ?? now);
  const end = until ?? (now - lastAt > WEEK && lastAt > (since ?? 0) ? lastAt + 1 : now);
  const days = Math.max(since === undefined ? MIN_DAYS : 1, Math.ceil((end - (since ?? from ?? end)) / DAY));
  const length = days <= MAX_DAYS ? DAY : WEEK * Math.ceil(days / 7 / MAX_BARS);
  const count = Math.ceil((days * DAY) / length);
  return { from: end - length * count, length, count };
}

/** News goes back to the last audit, and at least a week, so that running an audit again does not empty it. */
export function chooseAuditPeriods(
  history: HistorySpan,
  chosen: Period,
  previousAt: number | null,
  now: number,
): AuditPeriods {
  const isChosen = chosen.since !== undefined || chosen.until !== undefined;
  const news = isChosen || previousAt === null ? chosen : { since: Math.min(previousAt, now - WEEK) };
  return { table: chosen, chart: chooseChartPeriods(history, chosen, now), news };
}
