import type { Clock } from '../../core/base/time.ts';
import type { Config } from '../../core/system/config.ts';
import { loadConfig } from '../../core/system/load-config.ts';
import type { Paths } from '../../core/system/paths.ts';
import { openStore, type Store } from './store.ts';

/** The paths, config, database and clock that every command works with. */
export interface Workspace {
  readonly paths: Paths;
  readonly config: Config;
  readonly store: Store;
  readonly now: Clock;
}

export async function openWorkspace(paths: Paths, now: Clock = Date.now): Promise<Workspace> {
  return { paths, config: await loadConfig(paths.config), store: openStore(paths.database), now };
}
