import type { Command } from 'commander';
import {
  buildHookGroup,
  type HookDefinition,
  hookScriptPath,
  installHooks,
  NOTICE_HOOK,
  planHookInstall,
  RECORDER_HOOKS,
  RECORDER_SCRIPT,
  SKILL_TOOL_HOOK,
} from '../../agents/claude/hooks/install.ts';
import { findHookObstacle, findVersionTooOldForHooks } from '../../agents/claude/hooks/obstacles.ts';
import { installSchemas } from '../../engine/catalog/schema-files.ts';
import { renderInstalled, renderInstallPlan } from '../../features/doctor/view/install.ts';
import { buildUsageReport } from '../../features/usage/report.ts';
import { renderUsage } from '../../features/usage/view/report.ts';
import { readScheduleEntry } from '../../features/watch/schedule/install.ts';
import { paths, terminal } from '../environment.ts';
import { openSyncedWorkspace } from '../steps/sync-history.ts';
import { canAsk, confirm } from '../terminal/ask.ts';
import { print, warn } from '../terminal/output.ts';
import { scheduleAudits } from './schedule.ts';

interface Flags {
  readonly dryRun?: boolean;
  /** Undefined means: ask. */
  readonly schedule?: boolean;
}

async function listSupportedHooks(): Promise<readonly HookDefinition[]> {
  const version = await findVersionTooOldForHooks(paths);
  if (version === null) return RECORDER_HOOKS;
  warn(
    `Claude Code ${version} would reject your settings over the hook for typed skills, so that one is left out. ` +
      'They still count, from the transcripts. After `claude update`, run this again.',
  );
  return [SKILL_TOOL_HOOK];
}

function showPlan(hooks: readonly HookDefinition[]): void {
  const { changed } = planHookInstall(paths, hooks);
  const entries = { hooks: Object.fromEntries(hooks.map((hook) => [hook.event, [buildHookGroup(paths, hook)]])) };
  const script = hookScriptPath(paths, RECORDER_SCRIPT);
  print(renderInstallPlan(terminal, { file: paths.settings, changed, script, entries }));
}

async function install(hooks: readonly HookDefinition[]): Promise<void> {
  const { change, backup } = installHooks(paths, hooks);
  installSchemas(paths);
  print(renderInstalled(terminal, { file: paths.settings, changed: change.changed, backup }, paths.telemetry));
  const obstacle = findHookObstacle(change.settings);
  if (obstacle) warn(`${obstacle} Uses still count, from the transcripts.`);

  const { report, problems } = await buildUsageReport(await openSyncedWorkspace(), {});
  for (const problem of problems) warn(problem);
  print(`\n${renderUsage(terminal, report, { quiet: false })}`);
}

async function wantsSchedule({ schedule, dryRun }: Flags): Promise<boolean> {
  if (schedule !== undefined || dryRun || readScheduleEntry(paths)) return schedule === true;
  if (canAsk()) return confirm("\nHave your system's scheduler audit your skills every week?", true);
  print('\nFor a weekly audit that runs by itself: skill-health schedule install');
  return false;
}

export function define(command: Command): void {
  command
    .summary('add the hooks to Claude Code and show the first report')
    .description('add the hooks to Claude Code, import your history and show the first report')
    .option('--schedule', 'also schedule the weekly audit, without asking')
    .option('--no-schedule', 'do not offer to schedule it')
    .option('--dry-run', 'show the change to your settings without making it')
    .action(async (flags: Flags) => {
      await (flags.dryRun ? showPlan : install)([...(await listSupportedHooks()), NOTICE_HOOK]);
      if (!(await wantsSchedule(flags))) return;
      print(' ');
      await scheduleAudits(flags);
    });
}
