import { type Command, Option } from 'commander';
import { installHooks, NOTICE_HOOK } from '../../agents/claude/hooks/install.ts';
import { describeError } from '../../core/base/user-error.ts';
import { loadConfig } from '../../core/system/load-config.ts';
import { parseTeamUrl } from '../../features/team/address.ts';
import { installSchedule, planSchedule, removeSchedule } from '../../features/watch/schedule/install.ts';
import { readScheduleStatus } from '../../features/watch/schedule/status.ts';
import { SCHEDULERS, type SchedulerName } from '../../features/watch/schedule/types.ts';
import {
  renderScheduled,
  renderSchedulePlan,
  renderScheduleStatus,
  renderUnscheduled,
  scheduleJson,
} from '../../features/watch/view/schedule.ts';
import { paths, terminal } from '../environment.ts';
import { print, printJson, warn } from '../terminal/output.ts';

interface ScheduleFlags {
  readonly scheduler?: SchedulerName;
  readonly dryRun?: boolean;
}

function installNoticeHook(): void {
  try {
    const { changed } = installHooks(paths, [NOTICE_HOOK]).change;
    if (changed) print('  Added the hook for that notice to your settings. To remove it: skill-health uninstall');
  } catch (error) {
    const { message, fix } = describeError(error);
    warn(`The audit is scheduled, but no session will mention its findings. ${message} ${fix}`);
  }
}

/** Runs `schedule install`, which `install` also offers. */
export async function scheduleAudits({ scheduler, dryRun }: ScheduleFlags): Promise<void> {
  const config = await loadConfig(paths.config);
  const plan = planSchedule({ paths, config, now: Date.now }, scheduler);
  const { weeklyUsd } = config.budget;
  if (dryRun) print(renderSchedulePlan(terminal, plan));
  else {
    const warning = installSchedule(paths, plan);
    print(renderScheduled(terminal, plan.entry, config.audit.cron, weeklyUsd));
    if (warning) warn(warning);
    installNoticeHook();
  }
  if (paths.teamUrl !== null && parseTeamUrl(paths).password !== '') {
    warn(
      "Scheduled audits get the team's URL without its password. For them to push, put it in ~/.pgpass: see docs/team.md.",
    );
  }
  if (weeklyUsd > 0 && plan.withheld.length > 0) {
    warn(
      `Scheduled audits do not get ${plan.withheld.join(' or ')}, as skill-health writes no secret to a file. ` +
        "They use Claude Code's own login and settings.",
    );
  }
}

export function define(command: Command): void {
  command.description("have your system's scheduler run the audit regularly").helpCommand(false);
  command
    .command('install')
    .description('add an entry that runs the audit when it is due, and catches up after sleep')
    .addOption(
      new Option('--scheduler <name>', "the scheduler to use (default: your system's usual one)").choices(SCHEDULERS),
    )
    .option('--dry-run', 'print the entry without installing it')
    .action(scheduleAudits);
  command
    .command('status', { isDefault: true })
    .description('show the last and next run, and the last error')
    .option('--json', 'print the result as JSON')
    .action(async (flags: { json?: true }) => {
      const status = await readScheduleStatus(paths, Date.now());
      if (flags.json) printJson(scheduleJson(status));
      else print(renderScheduleStatus(terminal, status));
    });
  command
    .command('remove')
    .description('remove the entry, and keep the reports')
    .action(() => print(renderUnscheduled(terminal, removeSchedule(paths))));
}
