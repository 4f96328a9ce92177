import path from 'node:path';
import type { Paths } from '../../../core/system/paths.ts';
import { escapeXml, requireSuccess, runSchedulerCommand, type Scheduler } from './scheduler.ts';
import type { ScheduleEntry } from './types.ts';

const HINT = 'Run this while you are logged in to the desktop, or use --scheduler cron.';

/** "No such process" and "Operation now in progress". */
const UNLOADING_CODES: readonly (number | null)[] = [3, 36];
/** "Input/output error" and "Operation already in progress". */
const BUSY_CODES: readonly (number | null)[] = [5, 37];
/** launchd gives a running job up to 20 seconds to exit. */
const MAX_WAIT_SECONDS = 25;

/** The desktop session, whose jobs can read Claude Code's login from the keychain. */
const domain = (): string => `gui/${process.getuid?.()}`;

function has(paths: Paths, { name }: ScheduleEntry): boolean {
  return runSchedulerCommand(paths, 'launchctl', ['print', `${domain()}/${name}`]).code === 0;
}

function remove(paths: Paths, entry: ScheduleEntry): void {
  if (!has(paths, entry)) return;
  const answer = runSchedulerCommand(paths, 'launchctl', ['bootout', `${domain()}/${entry.name}`]);
  if (!UNLOADING_CODES.includes(answer.code)) requireSuccess(answer, HINT);
}

/** `bootout` returns before the agent is gone, and until then launchd refuses to load it again. */
function bootstrap(paths: Paths, { files }: ScheduleEntry): void {
  for (let waited = 0; ; waited++) {
    const answer = runSchedulerCommand(paths, 'launchctl', ['bootstrap', domain(), ...files]);
    if (!BUSY_CODES.includes(answer.code) || waited === MAX_WAIT_SECONDS) {
      requireSuccess(answer, HINT);
      return;
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1000);
  }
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
  add(paths, entry, _written, isUnchanged): undefined {
    // The launcher is read at each run, so a loaded agent, and an audit that it is running, can be left alone.
    if (isUnchanged && has(paths, entry)) return;
    remove(paths, entry);
    // An agent that was once disabled stays so, and cannot be loaded.
    runSchedulerCommand(paths, 'launchctl', ['enable', `${domain()}/${entry.name}`]);
    bootstrap(paths, entry);
  },
  remove,
  has,
};
