import fs from 'node:fs';
import path from 'node:path';
import { schedule } from 'node-cron';
import type { Clock } from '../../core/base/time.ts';
import { tryOr } from '../../core/base/user-error.ts';
import type { Paths } from '../../core/system/paths.ts';
import { tryLock } from '../../engine/store/lock.ts';
import { openWorkspace, type Workspace } from '../../engine/store/workspace.ts';
import { findScheduledTimes } from '../audit/scheduled-times.ts';

/** Null for a file that is missing or out of reach. */
function tryStat(file: string): fs.Stats | null {
  return tryOr(null, () => fs.statSync(file, { throwIfNoEntry: false }) ?? null);
}

/** A string that changes when a file does, and when a folder gains or loses a file. */
export function fileChangeStamp(file: string): string {
  const stats = tryStat(file);
  return stats ? `${stats.size}:${stats.mtimeMs}:${stats.ino}` : '';
}

/** A workspace with a timer on its audit's cron. The watcher opens another when the config or the database is replaced. */
export interface WatchState {
  readonly workspace: Workspace;
  readonly cron: string;
  readonly nextAuditAt: number;
  close(): void;
}

export function watchStateStamp(paths: Paths): string {
  return `${fileChangeStamp(paths.config)} ${tryStat(paths.database)?.ino}`;
}

export async function openWatchState(paths: Paths, now: Clock, onTime: () => void): Promise<WatchState> {
  const workspace = await openWorkspace(paths, now);
  try {
    const cron = workspace.config.audit.cron.trim().replace(/\s+/g, ' ');
    const nextAuditAt = findScheduledTimes(workspace, now()).next;
    // node-cron drops a run that it is late for, so it only makes audits punctual. The last audit's stored time decides what is due.
    const timer = schedule(cron, onTime, { suppressMissedWarning: true });
    const close = (): void => {
      timer.destroy();
      workspace.store.close();
    };
    return { workspace, cron, nextAuditAt, close };
  } catch (error) {
    workspace.store.close();
    throw error;
  }
}

/** Returns a function that releases the lock, or null while a watcher holds it. */
export function lockWatcher(paths: Paths): (() => void) | null {
  return tryLock(path.join(paths.state, 'watch.lock'));
}
