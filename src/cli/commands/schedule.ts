import { type Command, Option } from 'commander';
import { removeSchedule } from '../../features/watch/schedule/install.ts';
import { readScheduleStatus } from '../../features/watch/schedule/status.ts';
import { SCHEDULERS } from '../../features/watch/schedule/types.ts';
import { renderScheduleStatus, renderUnscheduled, scheduleJson } from '../../features/watch/view/schedule.ts';
import { paths, terminal } from '../environment.ts';
import { scheduleAudits } from '../steps/schedule-audits.ts';
import { print, printJson } from '../terminal/output.ts';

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
