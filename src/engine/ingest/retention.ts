import { DAY } from '../../core/base/time.ts';
import { readMeta, writeMeta } from '../store/meta.ts';
import type { Store } from '../store/store.ts';
import type { Workspace } from '../store/workspace.ts';

const EXPIRED = 'expired-arguments';

/** Executions that started before this time are not kept. */
export function retentionCutoff({ config, now }: Workspace): number {
  const days = config.retention.executionDays;
  return days === null ? 0 : now() - days * DAY;
}

/**
 * Flags that expired runs were read. Call it in their transaction, so that their arguments are erased even after a
 * kill.
 */
export function flagExpiredRuns(store: Store): void {
  writeMeta(store, EXPIRED, 'yes');
}

/**
 * Call it after all files are read: a forked skill's revision is found from its arguments, and its two files come in
 * any order.
 */
export async function applyRetention(workspace: Workspace): Promise<void> {
  const { store } = workspace;
  const cutoff = retentionCutoff(workspace);
  if (cutoff === 0) return;
  const { eraseArgumentsBefore, eraseBefore, holdsTextBefore } = await import('../store/erase.ts');
  if (holdsTextBefore(store, cutoff)) eraseBefore(store, cutoff);
  (await import('../store/folder-versions.ts')).eraseFilesReplacedBefore(store, cutoff);
  if (readMeta(store, EXPIRED) === null) return;
  store.write(() => {
    eraseArgumentsBefore(store, cutoff);
    writeMeta(store, EXPIRED, null);
  });
}
