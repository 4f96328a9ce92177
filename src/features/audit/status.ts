import path from 'node:path';
import { DAY } from '../../core/base/time.ts';
import type { Paths } from '../../core/system/paths.ts';
import { lastAttemptedAudit, lastFinishedAudit } from '../../engine/store/audits.ts';
import { tryLock } from '../../engine/store/lock.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { findScheduledTimes } from './scheduled-times.ts';

export interface AuditStatus {
  /** When the last audit that finished began. */
  readonly lastRunAt: number | null;
  /** Set when the latest audit failed or was killed. */
  readonly lastError: { readonly at: number; readonly message: string } | null;
  readonly running: boolean;
  readonly nextScheduledAt: number;
  readonly due: boolean;
}

export function auditLockFile(paths: Paths): string {
  return path.join(paths.state, 'audit.lock');
}

/**
 * Whether no audit has finished since the last scheduled time. After the clock is set back a little, the last audit
 * still counts. One from far in the future ran under a wrong clock, and must not hold audits up until then.
 */
export function isAuditDue(workspace: Workspace): boolean {
  const now = workspace.now();
  const { last, next } = findScheduledTimes(workspace, now);
  const ranAt = lastFinishedAudit(workspace.store)?.startedAt;
  return ranAt === undefined || ranAt < last || ranAt > Math.max(next, now + DAY);
}

export function getAuditStatus(workspace: Workspace): AuditStatus {
  const { store, now } = workspace;
  const release = tryLock(auditLockFile(workspace.paths));
  const latest = lastAttemptedAudit(store);
  release?.();
  const wasKilled = latest?.endedAt === null && release !== null;
  const message = wasKilled ? 'The audit was stopped before it finished.' : latest?.error;
  return {
    lastRunAt: lastFinishedAudit(store)?.startedAt ?? null,
    lastError: latest && message ? { at: latest.endedAt ?? latest.startedAt, message } : null,
    running: release === null,
    nextScheduledAt: findScheduledTimes(workspace, now()).next,
    due: isAuditDue(workspace),
  };
}
