import fs from 'node:fs';
import { type Command, Option } from 'commander';
import { pluralize } from '../../core/base/strings.ts';
import { DAY, type Period } from '../../core/base/time.ts';
import { UserError } from '../../core/base/user-error.ts';
import { loadConfig } from '../../core/system/load-config.ts';
import { resolveUserPath } from '../../core/system/paths.ts';
import { buildUsageReport } from '../../features/usage/report.ts';
import { hasDeadOrStale } from '../../features/usage/types.ts';
import { usageJson } from '../../features/usage/view/json.ts';
import { renderUsage } from '../../features/usage/view/report.ts';
import { paths, terminal } from '../environment.ts';
import { createAgentOption } from '../flags/agent.ts';
import { wholeNumberParser } from '../flags/parsers.ts';
import { addPeriodFlags, toPeriod } from '../flags/period.ts';
import { openWorkspaceToRead, warnIfHooksMissedUses } from '../steps/sync-history.ts';
import { failGate, print, printJson, warn } from '../terminal/output.ts';

interface Flags extends Period {
  readonly cost?: boolean;
  readonly agent?: string;
  readonly days?: number;
  readonly quiet?: boolean;
  readonly json?: boolean;
  readonly strict?: boolean;
  readonly allProjects?: boolean;
  readonly telemetry?: string;
  readonly skillsDir?: string;
  readonly team?: boolean;
}

type UsageOutcome = ReturnType<typeof buildUsageReport>;

/** Reads one telemetry file, and opens no database. */
async function reportFromFile(file: string, flags: Flags): UsageOutcome {
  if (!fs.existsSync(file)) {
    throw new UserError(
      `${file} does not exist.`,
      'Check the path, or leave out --telemetry to read all your history.',
    );
  }
  const { readTelemetryFile } = await import('../../engine/ingest/telemetry/count-file.ts');
  const { unreadable, ...history } = readTelemetryFile(file);
  const config = await loadConfig(paths.config);
  const workspace = { paths: { ...paths, telemetry: file }, config, store: null, now: Date.now };
  const { report, problems } = await buildUsageReport(workspace, { ...flags, history });
  const skipped = unreadable > 0 ? [`Skipped ${pluralize(unreadable, 'unreadable line')} in ${file}.`] : [];
  return { report, problems: [...skipped, ...problems] };
}

async function reportFromTeam(flags: Flags): UsageOutcome {
  const address = (await import('../../features/team/address.ts')).parseTeamUrl(paths);
  const { fetchTeamUses } = await import('../../features/team/uses.ts');
  const workspace = await openWorkspaceToRead({ quiet: flags.quiet });
  return buildUsageReport(workspace, { ...flags, askTeam: (skills) => fetchTeamUses(workspace, address, skills) });
}

async function buildReport(flags: Flags): UsageOutcome {
  if (flags.team) return reportFromTeam(flags);
  if (flags.telemetry !== undefined) return reportFromFile(resolveUserPath(paths, flags.telemetry), flags);
  const workspace = await openWorkspaceToRead({ quiet: flags.quiet });
  if (!flags.quiet) await warnIfHooksMissedUses(workspace);
  return buildUsageReport(workspace, flags);
}

async function printCost(flags: Flags): Promise<void> {
  const period = toPeriod(flags.days === undefined ? flags : { ...flags, since: Date.now() - flags.days * DAY });
  const { buildCostReport } = await import('../../features/usage/cost-report.ts');
  const { costJson, renderCost } = await import('../../features/usage/view/cost.ts');
  const report = await buildCostReport(await openWorkspaceToRead({ quiet: flags.quiet }), period, flags.agent);
  if (flags.json) printJson(costJson(report));
  else print(renderCost(terminal, report));
}

export function define(command: Command): void {
  command
    .description('show which skills are dead, stale or active, and why')
    .option(
      '--days <n>',
      'whole days without use after which a skill is stale (default: staleDays, 30); with --cost, the days to cover',
      wholeNumberParser(0),
    )
    .option('--quiet', 'show dead and stale skills only, and nothing when there are none')
    .option('--json', 'print JSON, even with --quiet')
    .option('--strict', 'exit 1 when a skill is dead or stale')
    .option('--all-projects', 'list the skills of every project in the history, not just this one')
    .addOption(createAgentOption("only this agent's skills and uses").conflicts(['team', 'telemetry']))
    .option('--telemetry <path>', 'read this telemetry file alone, and store nothing')
    .option('--skills-dir <path>', 'list this folder of skills alone')
    .addOption(new Option('--team', "count everyone's use, from SKILL_HEALTH_TEAM_URL").conflicts('telemetry'))
    .addOption(
      new Option('--cost', "show the dollars, tokens and working time of each skill's runs instead").conflicts([
        'team',
        'telemetry',
        'skillsDir',
        'strict',
      ]),
    );
  addPeriodFlags(command, 'with --cost, only runs').action(async (flags: Flags) => {
    const hasPeriod = flags.since !== undefined || flags.until !== undefined;
    if (hasPeriod && !flags.cost) throw new UserError('--since and --until need --cost.', 'Add it, or use --days.');
    if (hasPeriod && flags.days !== undefined)
      throw new UserError('--days does not go with --since or --until.', 'Leave one out.');
    if (flags.cost) return printCost(flags);
    const { report, problems } = await buildReport(flags);
    if (!flags.quiet || hasDeadOrStale(report)) for (const problem of problems) warn(problem);
    if (flags.json) printJson(usageJson(report));
    else print(renderUsage(terminal, report, flags));
    if (flags.strict && hasDeadOrStale(report)) failGate();
  });
}
