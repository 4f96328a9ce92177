import path from 'node:path';
import type { Paths } from '../../../core/system/paths.ts';
import { requireSuccess, runSchedulerCommand, type Scheduler, type SchedulerOutput } from './scheduler.ts';
import { twoDigits } from './types.ts';

const HINT = 'Run this from a login session that has a systemd user manager, or use --scheduler cron.';

const systemctl = (paths: Paths, ...args: string[]): SchedulerOutput =>
  runSchedulerCommand(paths, 'systemctl', ['--user', ...args]);

/** In ExecStart, % starts a specifier and $ a variable, even in quotes. */
function quoteForSystemd(word: string): string {
  return `"${word.replace(/["\\]/g, '\\$&').replace(/[%$]/g, '$&$&')}"`;
}

export const systemd: Scheduler = {
  describe(paths, { name, minutes, launcher }) {
    const folder = path.join(paths.env.XDG_CONFIG_HOME || path.join(paths.home, '.config'), 'systemd', 'user');
    const service = `[Unit]
Description=Run the skill-health audit if it is due

[Service]
Type=oneshot
ExecStart=/bin/sh ${quoteForSystemd(launcher)}
Nice=10
`;
    const timer = `[Unit]
Description=Check whether the skill-health audit is due

[Timer]
OnCalendar=*-*-* *:${minutes.map(twoDigits).join(',')}:00
Persistent=true

[Install]
WantedBy=timers.target
`;
    return [
      { file: path.join(folder, `${name}.service`), text: service },
      { file: path.join(folder, `${name}.timer`), text: timer },
    ];
  },
  add(paths, { name }): undefined {
    for (const args of [['daemon-reload'], ['enable', `${name}.timer`], ['restart', `${name}.timer`]]) {
      requireSuccess(systemctl(paths, ...args), HINT);
    }
  },
  remove(paths, { name }) {
    const answer = systemctl(paths, 'disable', '--now', `${name}.timer`);
    if (!/does not exist|not loaded|not found/.test(answer.stderr)) requireSuccess(answer, HINT);
  },
  has(paths, { name }) {
    const answer = systemctl(paths, 'is-active', `${name}.timer`);
    // Without a user manager to ask, it names no state.
    if (answer.stdout.length === 0) requireSuccess(answer, HINT);
    return answer.code === 0;
  },
};
