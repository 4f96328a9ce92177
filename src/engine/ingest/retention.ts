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

/** Says that runs too old to keep were read. Call it in their transaction, so that a kill cannot leave their arguments. */
export function noteExpired(store: Store): void {
  writeMeta(store, EXPIRED, 'yes');
}

/** Call it when all has been read: a forked skill is told by its arguments, and its two files come in any order. */
export async function applyRetention(workspace: Workspace): Promise<void> {
  const { store } = workspace;
  const cutoff = retentionCutoff(workspace);
  if (cutoff === 0) return;
  const { eraseArgumentsBefore, eraseBefore, holdsTextBefore } = await import('../store/erase.ts');
  if (holdsTextBefore(store, cutoff)) eraseBefore(store, cutoff);
  if (readMeta(store, EXPIRED) === null) return;
  store.write(() => {
    eraseArgumentsBefore(store, cutoff);
    writeMeta(store, EXPIRED, null);
  });
}
