import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { errorCode, tryOr } from '../base/user-error.ts';

export function isProcessAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

/** Use it to detect that a process id was reused. Empty when the process has exited. */
export function readCommandLine(pid: number): string {
  if (fs.existsSync('/proc/self/cmdline')) return tryOr('', () => fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8'));
  return tryOr('', () => spawnSync('ps', ['-ww', '-o', 'args=', '-p', String(pid)], { encoding: 'utf8' }).stdout ?? '');
}
