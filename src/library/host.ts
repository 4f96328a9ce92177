import { pluralize } from '../core/base/strings.ts';
import { loadConfig } from '../core/system/load-config.ts';
import type { Paths } from '../core/system/paths.ts';
import type { CatchUpResult } from '../engine/ingest/catch-up.ts';
import { isDatabaseReadOnly, openStoreInMemory } from '../engine/store/read-only.ts';
import type { Workspace } from '../engine/store/workspace.ts';

/** What a command's work needs from whoever runs it: the command line, or a program that uses the library. */
export interface Host {
  readonly paths: Paths;
  warn(message: string): void;
  /** Opens the workspace, with what is new in the history read in. */
  openToRead(): Promise<Workspace>;
}

/** `quiet` leaves out single bad lines. */
export function listCatchUpWarnings({ problems, unreadable }: CatchUpResult, quiet: boolean): string[] {
  const skipped = [...unreadable].map(([file, lines]) => `Skipped ${pluralize(lines, 'unreadable line')} in ${file}.`);
  return [...problems, ...(quiet ? [] : skipped)];
}

/** Where the state cannot be written, a workspace that answers from what is stored. Otherwise null. */
export async function openIfReadOnly(paths: Paths, warn: Host['warn']): Promise<Workspace | null> {
  if (!isDatabaseReadOnly(paths.database)) return null;
  const [config, store] = [await loadConfig(paths.config), openStoreInMemory(paths.database)];
  warn(`${paths.database} is read-only, so this shows what is stored and leaves out newer sessions.`);
  return { paths, config, store, now: Date.now };
}
