import { isoTime } from '../../../core/base/time.ts';
import { listedSkills, totalTokens, type UsageReport } from '../types.ts';
import { adviceFor } from '../advice.ts';

function withLastTs<Entry extends { readonly lastAt: number }>({ lastAt, ...entry }: Entry): object {
  return { ...entry, lastTs: isoTime(lastAt) };
}

/** The keys of skill-usage.mjs, which scripts rely on, and ours beside them. */
export function usageJson(report: UsageReport): object {
  const { dead, stale, active, excluded, observed } = report;
  const listed = listedSkills(report);
  return {
    generated: isoTime(report.generatedAt),
    telemetryFile: report.telemetryFile,
    skillsDir: report.skillsDir,
    days: report.days,
    observed: {
      from: observed.from === null ? null : isoTime(observed.from),
      to: observed.to === null ? null : isoTime(observed.to),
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
    listingTokens: { estimated: true, all: totalTokens(listed), dead: totalTokens(dead), stale: totalTokens(stale) },
    dead: dead.map((entry) => ({ ...entry, advice: adviceFor(entry.reason, [entry]) })),
    stale: stale.map(withLastTs),
    active: active.map(withLastTs),
    orphanTelemetry: report.orphans.map(withLastTs),
    excluded: excluded.map(({ skill }) => skill),
    exclusions: excluded,
    unobserved: report.unobserved,
    idlePlugins: report.idlePlugins,
  };
}
