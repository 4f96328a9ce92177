import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { text } from 'node:stream/consumers';
import { asArray, asRecord, asText, parseJson } from '../../core/base/json.ts';
import { truncateMiddle } from '../../core/base/strings.ts';
import { errorMessage } from '../../core/base/user-error.ts';
import { packageFile } from '../../core/system/package-file.ts';
import type { Paths } from '../../core/system/paths.ts';
import { killProcessTree } from '../../core/system/process-tree.ts';
import type { WatchEvent } from './events.ts';

/** Time for a battle to end its trials and clear their folders. */
const GRACE_MS = 3000;

/** Why one of our own commands failed, from its stderr. Warnings may come before the error that ended it. */
export function extractErrorMessage(stderr: string): string {
  return truncateMiddle((/^error: ([\s\S]*)/m.exec(stderr)?.[1] ?? stderr).trim(), 1000);
}

/**
 * Runs `audit --due` in a process of its own, where it can neither hold up ingest nor bring the watcher down.
 * Null when it turned out not to be due, or was stopped.
 */
export async function runAuditProcess(paths: Paths, signal: AbortSignal): Promise<WatchEvent | null> {
  // An upgrade may have taken away the Node that we started on.
  const node = fs.existsSync(process.execPath) ? process.execPath : 'node';
  const child = spawn(node, [packageFile('dist', 'skill-health.js'), 'audit', '--due', '--json'], {
    env: paths.env,
    cwd: paths.cwd,
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  let deadline: NodeJS.Timeout | undefined;
  const stop = (): void => {
    const { pid } = child;
    if (pid === undefined) return;
    // On Windows a signal ends the process at once, and leaves its children behind.
    if (process.platform !== 'win32') child.kill('SIGTERM');
    deadline = setTimeout(() => killProcessTree(pid), process.platform === 'win32' ? 0 : GRACE_MS);
  };
  signal.addEventListener('abort', stop);
  const ended = once(child, 'close').then(
    ([code, killer]) => (code === 0 ? null : `It ended with ${killer ?? `exit code ${code}`}.`),
    errorMessage,
  );
  const [failure, stdout, stderr] = await Promise.all([ended, text(child.stdout), text(child.stderr)]);
  clearTimeout(deadline);
  signal.removeEventListener('abort', stop);

  if (signal.aborted) return null;
  if (failure) return { kind: 'audit-failed', message: extractErrorMessage(stderr) || failure };
  const { ran, findings, reports, costUsd, paidBy, written } = asRecord(parseJson(stdout));
  if (ran !== true) return null;
  return {
    kind: 'audited',
    findings: asArray(findings).length,
    report: asText(asRecord(reports).html) ?? '',
    written: asArray(written).map(String),
    costUsd: Number(costUsd),
    payers: asArray(paidBy).map(String),
  };
}
