import { DAY, isInPeriod } from '../../core/base/time.ts';
import { DEFAULT_MIN_SAMPLE, DEFAULT_SAMPLE } from '../../core/domain/assessment.ts';
import type { GradedRun } from '../../core/domain/graded-run.ts';
import { sumBy } from '../../core/stats/sum.ts';
import { summarizeRuns } from '../assess/revision-health.ts';
import type { AuditPeriods } from './periods.ts';

export const RECENT_DAYS = 30;
const MAX_EDITS = 6;

/** A skill's use over time. Its size does not depend on the number of runs. */
export interface SkillActivity {
  /** For each period. */
  readonly uses: readonly number[];
  /** What an assessment at each period's last graded run would have given. Null where there was none. */
  readonly passRates: readonly (number | null)[];
  /** The latest edits: when each new revision first ran. */
  readonly edits: readonly { readonly at: number; readonly revision: string }[];
  readonly total: number;
  /** Its uses in the report's period. */
  readonly inPeriod: number;
  readonly lastAt: number | null;
  /** `recent` (a count of uses) and the token counts cover the last 30 days. */
  readonly recent: number;
  readonly inputTokens: number;
  readonly outputTokens: number;
}

function findEdits(runs: readonly GradedRun[], from: number): SkillActivity['edits'] {
  const firstRuns = new Map<string, number>();
  for (const { revision, at } of runs) if (revision !== null && !firstRuns.has(revision)) firstRuns.set(revision, at);
  const edits = [...firstRuns].slice(1).map(([revision, at]) => ({ at, revision }));
  return edits.filter(({ at }) => at >= from).slice(-MAX_EDITS);
}

/** `runs` are oldest first. `otherUses` are the times of invocations that have no run. */
export function summarizeActivity(
  runs: readonly GradedRun[],
  positions: readonly number[],
  otherUses: readonly number[],
  { chart: { from, length, count }, table }: AuditPeriods,
  now: number,
): SkillActivity {
  const periodOf = (at: number): number => Math.min(count - 1, Math.floor((at - from) / length));
  const recentFrom = now - RECENT_DAYS * DAY;
  const times = runs.map(({ at }) => at).concat(otherUses);
  const uses = new Array<number>(count).fill(0);
  const counted = times.filter((at) => isInPeriod(at, table));
  for (const at of counted) if (at >= from) uses[periodOf(at)] = (uses[periodOf(at)] ?? 0) + 1;

  const untilEnd = { until: table.until };
  const shown = runs.filter(({ at }) => isInPeriod(at, untilEnd));
  const graded = shown.filter(({ marks }) => marks !== '');
  const ends = new Map<number, number>();
  graded.forEach(({ at }, index) => void ends.set(periodOf(at), index + 1));
  const passRates = uses.map((_, period) => {
    const end = ends.get(period) ?? 0;
    const latest = graded.slice(Math.max(0, end - DEFAULT_SAMPLE), end);
    const ofNewest = latest.filter(({ revision }) => revision !== null && revision === latest.at(-1)?.revision);
    const sample = ofNewest.length >= DEFAULT_MIN_SAMPLE ? ofNewest : latest;
    return summarizeRuns(sample, positions, DEFAULT_MIN_SAMPLE).passRate;
  });
  const recentRuns = runs.filter(({ at }) => at >= recentFrom);
  return {
    uses,
    passRates,
    edits: findEdits(shown, from),
    inPeriod: counted.length,
    total: times.length,
    lastAt: times.length > 0 ? times.reduce((a, b) => Math.max(a, b)) : null,
    recent: times.filter((at) => at >= recentFrom).length,
    inputTokens: sumBy(recentRuns, (run) => run.inputTokens),
    outputTokens: sumBy(recentRuns, (run) => run.outputTokens),
  };
}
