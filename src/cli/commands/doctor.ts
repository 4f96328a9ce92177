import type { Command } from 'commander';
import { runDoctor } from '../../features/doctor/doctor.ts';
import { renderDoctorReport } from '../../features/doctor/view/report.ts';
import { paths, terminal } from '../environment.ts';
import { failGate, print, printJson } from '../terminal/output.ts';
import { withProgress } from '../terminal/progress.ts';

export function define(command: Command): void {
  command
    .summary('check the set-up, and name the fix for each failure')
    .description('check the hooks, settings, database, schedule and Claude Code, and name the fix for each failure')
    .option('--json', 'print the result as JSON')
    .option('--strict', 'exit 1 when a check fails')
    .action(async (flags: { json?: true; strict?: true }) => {
      const checks = await withProgress((report) => runDoctor(paths, process.stderr.isTTY ? report : undefined));
      const ok = checks.every(({ status }) => status !== 'failed');
      if (flags.json) printJson({ ok, checks });
      else print(renderDoctorReport(terminal, checks));
      if (flags.strict && !ok) failGate();
    });
}
