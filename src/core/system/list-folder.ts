import fs from 'node:fs';

/** The sorted names in a folder. Empty when it cannot be listed. */
export function listFolderNames(folder: string): string[] {
  try {
    // Checking first is much faster than an exception, and most folders that are looked for are missing.
    return fs.existsSync(folder) ? fs.readdirSync(folder).sort() : [];
  } catch {
    return [];
  }
}
