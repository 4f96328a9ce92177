import fs from 'node:fs';
import path from 'node:path';
import { listFolderNames } from '../../core/system/list-folder.ts';

/** The folders in a folder that are not hidden, the most recently changed first. */
function listNewestFolders(parent: string): string[] {
  return listFolderNames(parent)
    .filter((name) => !name.startsWith('.'))
    .map((name) => path.join(parent, name))
    .flatMap((folder) => {
      const stats = fs.existsSync(folder) ? fs.statSync(folder) : null;
      return stats?.isDirectory() ? { folder, changedAt: stats.mtimeMs } : [];
    })
    .sort((a, b) => b.changedAt - a.changedAt)
    .map(({ folder }) => folder);
}

export function findNewestFolder(parent: string): string | null {
  return listNewestFolders(parent)[0] ?? null;
}

/**
 * What claude.ai has synced into a folder. Each account that was ever signed in has a folder of its own there, and the
 * one in use is the one that is still being synced. Earlier versions had no such level.
 */
export function listSyncedFolders(synced: string, isItem: (folder: string) => boolean): string[] {
  const folders = listNewestFolders(synced);
  const account = folders.find((folder) => !isItem(folder));
  return (account ? listNewestFolders(account) : folders).filter(isItem);
}
