import fs from 'node:fs';
import path from 'node:path';
import { DAY } from '../../../core/base/time.ts';
import { listFolderNames } from '../../../core/system/list-folder.ts';

const KEEP_MS = 30 * DAY;

/** Where `.skill` archives are unpacked. The suite in one may quote a user's requests. */
export const findUnpackedFolder = (state: string): string => path.join(state, 'unpacked');

function removeCopies(state: string, usedBefore: number): void {
  const root = findUnpackedFolder(state);
  for (const copy of listFolderNames(root).map((name) => path.join(root, name))) {
    if ((fs.statSync(copy, { throwIfNoEntry: false })?.mtimeMs ?? usedBefore) >= usedBefore) continue;
    // It is moved away first, or after a kill the rest of it would pass for a whole copy.
    const bin = fs.mkdtempSync(path.join(root, 'removed-'));
    try {
      fs.renameSync(copy, path.join(bin, 'copy'));
    } catch (error) {
      // Another process may have removed it meanwhile.
      if (fs.existsSync(copy)) throw error;
    } finally {
      fs.rmSync(bin, { recursive: true, force: true });
    }
  }
}

export function removeUnusedCopies(state: string): void {
  removeCopies(state, Date.now() - KEEP_MS);
}

/** Nothing is lost, since an archive is unpacked again when it is next used. */
export function removeAllCopies(state: string): void {
  removeCopies(state, Number.POSITIVE_INFINITY);
}
