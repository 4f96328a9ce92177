import path from 'node:path';
import type { Paths } from '../../core/system/paths.ts';
import { tryLock } from '../../engine/store/lock.ts';

/** Returns a function that releases the lock, or null while a watcher holds it. */
export function lockWatcher(paths: Paths): (() => void) | null {
  return tryLock(path.join(paths.state, 'watch.lock'));
}
