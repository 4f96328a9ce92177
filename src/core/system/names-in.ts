import fs from 'node:fs';

/** What a folder holds, sorted. None when it cannot be listed. */
export function namesIn(folder: string): string[] {
  try {
    // Asking first is far quicker than an exception, and most folders that are looked for are missing.
    return fs.existsSync(folder) ? fs.readdirSync(folder).sort() : [];
  } catch {
    return [];
  }
}
