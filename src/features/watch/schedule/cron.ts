import path from 'node:path';
import { quoteForPosix } from '../../../core/base/strings.ts';
import type { Paths } from '../../../core/system/paths.ts';
import { writePrivateFile } from '../../../core/system/write-file.ts';
import { requireSuccess, runSchedulerCommand, type Scheduler } from './scheduler.ts';

const UNCHANGED = 'Your crontab was not changed. Fix that, or keep `skill-health watch` running instead.';

/** What Vixie cron, its descendants and BusyBox say to a user who has no crontab. */
const NO_CRONTAB = /no crontab for|can't open '[^']*': No such file/i;

/** Daemons disagree on what %, # and \ mean, even in quotes, so the shell gets to make these characters itself. */
function quoteForCron(word: string): string {
  const made = (character: string): string => `"$(printf '\\${character.charCodeAt(0).toString(8).padStart(3, '0')}')"`;
  return word
    .split(/([%#\\])/)
    .map((part, index) => (index % 2 === 1 ? made(part) : quoteForPosix(part)))
    .join('');
}

/** Its lines, with their line ends. Read as Latin-1, which gives back the same bytes whatever they are. */
function readCrontab(paths: Paths): string[] {
  const answer = runSchedulerCommand(paths, 'crontab', ['-l']);
  if (answer.code !== 0 && answer.stdout.length === 0 && NO_CRONTAB.test(answer.stderr)) return [];
  // Taking any other failure for an empty crontab would erase the user's jobs.
  requireSuccess(answer, UNCHANGED);
  return answer.stdout.toString('latin1').split(/(?<=\n)/);
}

const isOurs = (line: string, name: string): boolean => line.trimEnd().endsWith(` # ${name}`);

function replaceLine(paths: Paths, name: string, line: string): void {
  const lines = readCrontab(paths);
  const before = lines.join('');
  const others = lines.filter((other) => !isOurs(other, name)).join('');
  const after = (line && /[^\n]$/.test(others) ? `${others}\n` : others) + Buffer.from(line).toString('latin1');
  if (after === before) return;
  if (before !== '') writePrivateFile(path.join(paths.state, 'backups', 'crontab.txt'), Buffer.from(before, 'latin1'));
  requireSuccess(runSchedulerCommand(paths, 'crontab', ['-'], Buffer.from(after, 'latin1')), UNCHANGED);
}

export const cron: Scheduler = {
  describe: (_paths, { name, minutes, launcher }) => [
    { file: null, text: `${minutes.join(',')} * * * * /bin/sh ${quoteForCron(launcher)} >/dev/null 2>&1 # ${name}\n` },
  ],
  add(paths, { name }, written): undefined {
    replaceLine(paths, name, written.map(({ text }) => text).join(''));
  },
  remove: (paths, { name }) => replaceLine(paths, name, ''),
  has: (paths, { name }) => readCrontab(paths).some((line) => isOurs(line, name) && !/^\s*#/.test(line)),
};
