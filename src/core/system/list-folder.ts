import fs from 'node:fs';
import { tryOr } from '../base/user-error.ts';

/** The sorted names in a folder. Empty when it cannot be listed. */
export function listFolderNames(folder: string): string[] {
  // Checking first is much faster than an exception, and most folders that are looked for are missing.
  return fs.existsSync(folder) ? tryOr([], () => fs.readdirSync(folder).sort()) : [];
}
