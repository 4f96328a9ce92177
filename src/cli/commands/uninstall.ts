import fs from 'node:fs';
import type { Command } from 'commander';
import { uninstallHooks } from '../../agents/claude/hooks/install.ts';
import { renderUninstalled } from '../../features/doctor/view/install.ts';
import { removeSchedule } from '../../features/watch/schedule/install.ts';
import { renderUnscheduled } from '../../features/watch/view/schedule.ts';
import { paths, terminal } from '../environment.ts';
import { print } from '../terminal/output.ts';

export function define(command: Command): void {
  command.description('remove the hooks and the scheduled audit, and keep your history').action(() => {
    try {
      const { change, backup } = uninstallHooks(paths);
      const kept = [paths.state, paths.telemetry].filter((place) => fs.existsSync(place));
      print(renderUninstalled(terminal, { file: paths.settings, changed: change.changed, backup }, kept));
    } finally {
      // Remove the schedule even when the settings cannot be edited.
      const entry = removeSchedule(paths);
      if (entry) print(renderUnscheduled(terminal, entry));
    }
  });
}
