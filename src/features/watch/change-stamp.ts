import fs from 'node:fs';

/** Null for a file that is missing or out of reach. */
export function tryStat(file: string): fs.Stats | null {
  try {
    return fs.statSync(file, { throwIfNoEntry: false }) ?? null;
  } catch {
    return null;
  }
}

/** A string that changes when a file does, and when a folder gains or loses a file. */
export function fileChangeStamp(file: string): string {
  const stats = tryStat(file);
  return stats ? `${stats.size}:${stats.mtimeMs}:${stats.ino}` : '';
}
