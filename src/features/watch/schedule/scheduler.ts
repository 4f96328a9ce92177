import { spawnSync } from 'node:child_process';
import { errorCode, UserError } from '../../../core/base/user-error.ts';
import type { Paths } from '../../../core/system/paths.ts';
import type { ScheduleEntry, SchedulerFile } from './types.ts';

export interface Scheduler {
  /** Calls nothing and writes nothing. */
  describe(paths: Paths, job: Pick<ScheduleEntry, 'name' | 'minutes'> & { readonly launcher: string }): SchedulerFile[];
  /**
   * The files of `describe` are in place by now, and `isUnchanged` if they already were. Doing it twice equals doing it
   * once. It may return a warning for the user.
   */
  add(paths: Paths, entry: ScheduleEntry, written: readonly SchedulerFile[], isUnchanged: boolean): string | undefined;
  /** The caller deletes the files afterwards. */
  remove(paths: Paths, entry: ScheduleEntry): void;
  has(paths: Paths, entry: ScheduleEntry): boolean;
}

export interface SchedulerOutput {
  readonly command: string;
  readonly code: number | null;
  /** Bytes, because other people's crontab lines may be in any encoding. */
  readonly stdout: Buffer;
  readonly stderr: string;
}

/** macOS may ask the user before it lets a program change a crontab. */
const TIMEOUT_MS = 60_000;

/** Runs a scheduler's own program, and throws if it cannot be run at all. */
export function runSchedulerCommand(
  paths: Paths,
  program: string,
  args: readonly string[],
  input?: Buffer,
): SchedulerOutput {
  const command = [program, ...args].join(' ');
  const env = { ...paths.env, LC_ALL: 'C' };
  const { status, stdout, stderr, error } = spawnSync(program, args, { env, input, timeout: TIMEOUT_MS });
  // A program that fails without reading its input has still answered.
  if (error === undefined || errorCode(error) === 'EPIPE') {
    return { command, code: status, stdout, stderr: stderr.toString().trim() };
  }
  throw new UserError(
    errorCode(error) === 'ENOENT'
      ? `There is no ${program} on PATH.`
      : `\`${command}\` did not finish: ${error.message}.`,
    'Install it, choose another scheduler with --scheduler, or keep `skill-health watch` running instead.',
  );
}

export function requireSuccess({ command, code, stderr }: SchedulerOutput, hint: string): void {
  if (code !== 0) throw new UserError(`\`${command}\` failed: ${stderr.slice(0, 500) || `exit code ${code}`}`, hint);
}

export function escapeXml(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}
