import { errorMessage } from '../../core/base/user-error.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { getAuditStatus } from '../audit/status.ts';
import { runAuditProcess } from './audit-process.ts';
import { AUDIT_RETRY_MS, type WatchEvent } from './events.ts';

export interface AuditRunner {
  /** Does not wait for the audit. */
  startIfDue(workspace: Workspace): void;
  /** Lets a failed audit be tried again at once. */
  resetRetryDelay(): void;
  finished(): Promise<void>;
}

export function createAuditRunner(signal: AbortSignal, tell: (event: WatchEvent) => void): AuditRunner {
  let running: Promise<void> | null = null;
  let failedAt = Number.NEGATIVE_INFINITY;

  const run = async ({ paths, now }: Workspace): Promise<void> => {
    tell({ kind: 'auditing' });
    const outcome = await runAuditProcess(paths, signal).catch(
      (error): WatchEvent => ({ kind: 'audit-failed', message: errorMessage(error) }),
    );
    if (outcome?.kind === 'audit-failed') failedAt = now();
    if (outcome) tell(outcome);
    running = null;
  };
  return {
    startIfDue(workspace) {
      if (running || signal.aborted || Math.abs(workspace.now() - failedAt) < AUDIT_RETRY_MS) return;
      const status = getAuditStatus(workspace);
      if (status.due && !status.running) running = run(workspace);
    },
    resetRetryDelay() {
      failedAt = Number.NEGATIVE_INFINITY;
    },
    finished: async () => void (await running),
  };
}
