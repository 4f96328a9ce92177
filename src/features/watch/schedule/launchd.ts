import path from 'node:path';
import type { Paths } from '../../../core/system/paths.ts';
import { escapeXml, requireSuccess, runSchedulerCommand, type Scheduler } from './scheduler.ts';
import type { ScheduleEntry } from './types.ts';

const HINT = 'Run this while you are logged in to the desktop, or use --scheduler cron.';

/** The desktop session, whose jobs can read Claude Code's login from the keychain. */
const domain = (): string => `gui/${process.getuid?.()}`;

function has(paths: Paths, { name }: ScheduleEntry): boolean {
  return runSchedulerCommand(paths, 'launchctl', ['print', `${domain()}/${name}`]).code === 0;
}

function remove(paths: Paths, entry: ScheduleEntry): void {
  if (has(paths, entry))
    requireSuccess(runSchedulerCommand(paths, 'launchctl', ['bootout', `${domain()}/${entry.name}`]), HINT);
}

export const launchd: Scheduler = {
  describe(paths, { name, minutes, launcher }) {
    // StartInterval skips what falls in a sleep. StartCalendarInterval makes up for it once, on waking.
    const text = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>
  <string>${name}</string>
  <key>ProgramArguments</key>
  <array>
    <string>/bin/sh</string>
    <string>${escapeXml(launcher)}</string>
  </array>
  <key>StartCalendarInterval</key>
  <array>
${minutes.map((minute) => `    <dict><key>Minute</key><integer>${minute}</integer></dict>`).join('\n')}
  </array>
  <key>RunAtLoad</key>
  <true/>
  <key>Nice</key>
  <integer>10</integer>
</dict>
</plist>
`;
    return [{ file: path.join(paths.home, 'Library', 'LaunchAgents', `${name}.plist`), text }];
  },
  add(paths, entry) {
    remove(paths, entry);
    requireSuccess(runSchedulerCommand(paths, 'launchctl', ['bootstrap', domain(), ...entry.files]), HINT);
  },
  remove,
  has,
};
