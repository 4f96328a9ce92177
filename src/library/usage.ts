import fs from 'node:fs';
import { pluralize } from '../core/base/strings.ts';
import { DAY, type Period, toPeriod } from '../core/base/time.ts';
import { UserError } from '../core/base/user-error.ts';
import { loadConfig } from '../core/system/load-config.ts';
import { type Paths, resolveUserPath } from '../core/system/paths.ts';
import type { CostReport } from '../features/usage/cost-report.ts';
import { buildUsageReport } from '../features/usage/report.ts';
import type { UsageFlags } from './api.ts';
import type { Host } from './host.ts';

type UsageOutcome = ReturnType<typeof buildUsageReport>;

/** Reads one telemetry file, and opens no database. */
async function reportFromFile(paths: Paths, file: string, flags: UsageFlags): UsageOutcome {
  if (!fs.existsSync(file)) {
    throw new UserError(
      `${file} does not exist.`,
      'Check the path, or leave out --telemetry to read all your history.',
    );
  }
  const { readTelemetryFile } = await import('../engine/ingest/telemetry/count-file.ts');
  const { unreadable, ...history } = readTelemetryFile(file);
  const config = await loadConfig(paths.config);
  const workspace = { paths: { ...paths, telemetry: file }, config, store: null, now: Date.now };
  const { report, problems } = await buildUsageReport(workspace, { ...flags, history });
  const skipped = unreadable > 0 ? [`Skipped ${pluralize(unreadable, 'unreadable line')} in ${file}.`] : [];
  return { report, problems: [...skipped, ...problems] };
}

async function reportFromTeam(host: Host, flags: UsageFlags): UsageOutcome {
  const address = (await import('../features/team/address.ts')).parseTeamUrl(host.paths);
  const { fetchTeamUses } = await import('../features/team/uses.ts');
  const workspace = await host.openToRead();
  return buildUsageReport(workspace, { ...flags, askTeam: (skills) => fetchTeamUses(workspace, address, skills) });
}

export async function reportUsage(host: Host, flags: UsageFlags): UsageOutcome {
  const { paths } = host;
  if (flags.team) return reportFromTeam(host, flags);
  if (flags.telemetry !== undefined) return reportFromFile(paths, resolveUserPath(paths, flags.telemetry), flags);
  return buildUsageReport(await host.openToRead(), flags);
}

export async function reportCost(host: Host, flags: Period & Pick<UsageFlags, 'days' | 'agent'>): Promise<CostReport> {
  const { days, since, until } = flags;
  if (days !== undefined && (since ?? until) !== undefined)
    throw new UserError('--days does not go with --since or --until.', 'Leave one out.');
  const period = toPeriod(days === undefined ? flags : { since: Date.now() - days * DAY });
  const { buildCostReport } = await import('../features/usage/cost-report.ts');
  return buildCostReport(await host.openToRead(), period, flags.agent);
}
