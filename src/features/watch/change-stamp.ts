import fs from 'node:fs';

/** Null for a file that is missing or out of reach. */
export function statsOf(file: string): fs.Stats | null {
  try {
    return fs.statSync(file, { throwIfNoEntry: false }) ?? null;
  } catch {
    return null;
  }
}

/** A string that changes when a file does, and when a folder gains or loses a file. */
export function markOf(file: string): string {
  const stats = statsOf(file);
  return stats ? `${stats.size}:${stats.mtimeMs}:${stats.ino}` : '';
}
