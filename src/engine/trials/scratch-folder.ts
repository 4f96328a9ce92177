import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { asCount, asRecord, asText, parseJson } from '../../core/base/json.ts';
import { tryOr } from '../../core/base/user-error.ts';
import type { Paths } from '../../core/system/paths.ts';
import { isProcessAlive, readCommandLine } from '../../core/system/pid.ts';
import { killProcessTree, onShutdown } from '../../core/system/process-tree.ts';
import { readText } from '../../core/system/read-text.ts';
import { writePrivateFile } from '../../core/system/write-file.ts';
import { tryLock } from '../store/lock.ts';

const PREFIX = 'skill-health-trial-';

/** A private temporary folder for one run. */
export interface ScratchFolder {
  readonly path: string;
  /** Records the process that works in the folder, to kill it if we die first. Its arguments must name the folder. */
  trackProcess(pid: number): void;
  /** Whether a signal ended the work and the folder was removed. */
  interrupted(): boolean;
}

/** Holds a note for each folder in use, which outlives `kill -9`, and a lock that the note's owner holds. */
function notesFolder(paths: Paths): string {
  return path.join(paths.state, 'running');
}

function cleanUp(note: string, folder: string, child: number, unlock: (() => void) | null): void {
  if (child > 0 && readCommandLine(child).includes(folder)) killProcessTree(child);
  unlock?.();
  const remove = (place: string): void => fs.rmSync(place, { recursive: true, force: true, maxRetries: 3 });
  // After a failure the note stays, so the next run tries again.
  tryOr(undefined, () => [folder, note, `${note}.lock`].forEach(remove));
}

/** Ends the processes and removes the folders that a killed skill-health left behind. */
export function removeAbandonedScratchFolders(paths: Paths): void {
  const notes = notesFolder(paths);
  for (const name of fs.existsSync(notes) ? fs.readdirSync(notes) : []) {
    // Reading a lock file would release this process's lock on it.
    if (!name.startsWith(PREFIX) || name.endsWith('.lock')) continue;
    const note = path.join(notes, name);
    const fields = asRecord(parseJson(readText(note) ?? ''));
    const folder = asText(fields.folder);
    // Notes from earlier versions have no lock, and name their owner's process id instead.
    if (!folder || path.basename(folder) !== name || ('owner' in fields && isProcessAlive(asCount(fields.owner))))
      continue;
    const unlock = tryLock(`${note}.lock`);
    if (unlock) cleanUp(note, folder, asCount(fields.child), unlock);
  }
}

/** The folder is removed when the work ends, on Ctrl-C, and after `kill -9` by the next `removeAbandonedScratchFolders`. */
export async function withScratchFolder<T>(paths: Paths, work: (scratch: ScratchFolder) => Promise<T>): Promise<T> {
  fs.mkdirSync(notesFolder(paths), { recursive: true, mode: 0o700 });
  // Only the native call expands a short Windows name, such as RUNNER~1, which permission rules would not match.
  const folder = fs.realpathSync.native(fs.mkdtempSync(path.join(paths.env.TMPDIR || os.tmpdir(), PREFIX)));
  const note = path.join(notesFolder(paths), path.basename(folder));
  let unlock: (() => void) | null = null;
  let child = 0;
  let interrupted = false;
  const trackProcess = (pid: number): void => {
    child = pid;
    writePrivateFile(note, JSON.stringify({ folder, child }));
  };
  const stopListening = onShutdown(() => {
    interrupted = true;
    cleanUp(note, folder, child, unlock);
    unlock = null;
  });
  try {
    unlock = tryLock(`${note}.lock`);
    trackProcess(0);
    return await work({ path: folder, trackProcess, interrupted: () => interrupted });
  } finally {
    stopListening();
    cleanUp(note, folder, child, unlock);
  }
}
