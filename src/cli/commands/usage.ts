import { type Command, Option } from 'commander';
import type { Period } from '../../core/base/time.ts';
import { UserError } from '../../core/base/user-error.ts';
import { hasDeadOrStale } from '../../features/usage/types.ts';
import { usageJson } from '../../features/usage/view/json.ts';
import { renderUsage } from '../../features/usage/view/report.ts';
import type { UsageFlags } from '../../library/api.ts';
import type { Host } from '../../library/host.ts';
import { reportCost, reportUsage } from '../../library/usage.ts';
import { paths, terminal } from '../environment.ts';
import { createAgentOption } from '../flags/agent.ts';
import { wholeNumberParser } from '../flags/parsers.ts';
import { addPeriodFlags } from '../flags/period.ts';
import { openWorkspaceToRead, warnIfHooksMissedUses } from '../steps/sync-history.ts';
import { failGate, print, printJson, warn } from '../terminal/output.ts';

interface Flags extends UsageFlags, Period {
  readonly cost?: boolean;
  readonly quiet?: boolean;
  readonly json?: boolean;
  readonly strict?: boolean;
}

function createHost({ quiet, team, cost }: Flags): Host {
  const openToRead: Host['openToRead'] = async () => {
    const workspace = await openWorkspaceToRead({ quiet });
    if (!quiet && !team && !cost) await warnIfHooksMissedUses(workspace);
    return workspace;
  };
  return { paths, warn, openToRead };
}

async function printCost(flags: Flags): Promise<void> {
  const report = await reportCost(createHost(flags), flags);
  const { costJson, renderCost } = await import('../../features/usage/view/cost.ts');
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
    if (flags.cost) return printCost(flags);
    const { report, problems } = await reportUsage(createHost(flags), flags);
    if (!flags.quiet || hasDeadOrStale(report)) for (const problem of problems) warn(problem);
    if (flags.json) printJson(usageJson(report));
    else print(renderUsage(terminal, report, flags));
    if (flags.strict && hasDeadOrStale(report)) failGate();
  });
}
