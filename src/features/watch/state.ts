import { schedule } from 'node-cron';
import type { Clock } from '../../core/base/time.ts';
import type { Paths } from '../../core/system/paths.ts';
import { openWorkspace, type Workspace } from '../../engine/store/workspace.ts';
import { findScheduledTimes } from '../audit/cron.ts';
import { fileChangeStamp, tryStat } from './change-stamp.ts';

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
