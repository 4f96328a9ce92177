import { installHooks, NOTICE_HOOK } from '../../agents/claude/hooks/install.ts';
import { describeError } from '../../core/base/user-error.ts';
import { loadConfig } from '../../core/system/load-config.ts';
import { parseTeamUrl } from '../../features/team/address.ts';
import { installSchedule, planSchedule } from '../../features/watch/schedule/install.ts';
import type { SchedulerName } from '../../features/watch/schedule/types.ts';
import { renderScheduled, renderSchedulePlan } from '../../features/watch/view/schedule.ts';
import { paths, terminal } from '../environment.ts';
import { print, warn } from '../terminal/output.ts';

export interface ScheduleFlags {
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
    installSchedule(paths, plan);
    print(renderScheduled(terminal, plan.entry, config.audit.cron, weeklyUsd));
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
