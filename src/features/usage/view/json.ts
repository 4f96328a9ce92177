import { pluralize } from '../../../core/base/strings.ts';
import { formatIsoTime } from '../../../core/base/time.ts';
import type { UsageResult } from '../../../core/domain/results.ts';
import { formatDeadAdvice } from '../advice.ts';
import { allListedSkills, type DeadSkill, sumListingTokens, type UsageReport } from '../types.ts';

function withLastTs<Entry extends { readonly lastAt: number }>({
  lastAt,
  ...entry
}: Entry): Omit<Entry, 'lastAt'> & { lastTs: string } {
  return { ...entry, lastTs: formatIsoTime(lastAt) };
}

function describeOtherReads({ otherReads }: DeadSkill): string | null {
  return otherReads > 0 ? `the model read its file in ${pluralize(otherReads, 'session')}` : null;
}

/** The keys of skill-usage.mjs, which scripts rely on, and ours beside them. */
export function usageJson(report: UsageReport): UsageResult {
  const { dead, stale, active, excluded, observed } = report;
  const listed = allListedSkills(report);
  return {
    generated: formatIsoTime(report.generatedAt),
    telemetryFile: report.telemetryFile,
    skillsDir: report.skillsDir,
    days: report.days,
    observed: {
      from: observed.from === null ? null : formatIsoTime(observed.from),
      to: observed.to === null ? null : formatIsoTime(observed.to),
      sessions: observed.sessions,
    },
    team: report.team,
    totals: {
      installed: listed.length,
      invocable: listed.length - excluded.length,
      dead: dead.length,
      stale: stale.length,
      active: active.length,
    },
    listingTokens: {
      estimated: true,
      all: sumListingTokens(listed),
      dead: sumListingTokens(dead),
      stale: sumListingTokens(stale),
    },
    dead: dead.map((entry) => ({
      ...entry,
      detail: entry.detail ?? describeOtherReads(entry),
      advice: formatDeadAdvice(entry.reason, [entry]),
    })),
    stale: stale.map(withLastTs),
    active: active.map(withLastTs),
    orphanTelemetry: report.orphans.map(withLastTs),
    excluded: excluded.map(({ skill }) => skill),
    exclusions: excluded,
    unobserved: report.unobserved,
    idlePlugins: report.idlePlugins,
  };
}
