import path from 'node:path';
import type { Paths } from '../../core/system/paths.ts';
import { tryRealPath, upToRepository } from '../../core/system/real-folders.ts';

/** The folders whose `.claude` Claude Code reads from a working folder, nearest first. It excludes the home folder. */
export function findProjectFolders(paths: Paths, workingFolder: string): string[] {
  const home = tryRealPath(paths.home) ?? paths.home;
  const own = tryRealPath(paths.claude);
  const above = upToRepository(workingFolder);
  const homeAt = above.findIndex((folder) => folder === home || folder === paths.home);
  return above.slice(0, homeAt < 0 ? undefined : homeAt).filter((folder) => {
    const found = tryRealPath(path.join(folder, '.claude'));
    return found !== null && found !== own;
  });
}
