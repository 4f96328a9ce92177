import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { asCount, asRecord, asText, parseJson } from '../../core/base/json.ts';
import { commandLineOf, isAlive } from '../../core/system/living.ts';
import type { Paths } from '../../core/system/paths.ts';
import { endTree, whenWeAreEnded } from '../../core/system/process-tree.ts';
import { readText } from '../../core/system/read-text.ts';
import { writePrivateFile } from '../../core/system/write-file.ts';

const PREFIX = 'skill-health-trial-';

/** A private temporary folder for one run. */
export interface Scratch {
  readonly path: string;
  /** Notes the process that works in it, to be ended if we die first. Its arguments must name the folder. */
  adopt(pid: number): void;
  /** We were told to end, and the folder is gone. */
  interrupted(): boolean;
}

/** A note for each folder in use, which outlives `kill -9`. */
function notesFolder(paths: Paths): string {
  return path.join(paths.state, 'running');
}

function clear(note: string, folder: string, child: number): void {
  if (child > 0 && commandLineOf(child).includes(folder)) endTree(child);
  try {
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    fs.rmSync(note, { force: true });
  } catch {
    // The note stays, so the next run tries again.
  }
}

/** Ends and removes what a killed run of ours left behind. */
export function sweepScratch(paths: Paths): void {
  const notes = notesFolder(paths);
  for (const name of fs.existsSync(notes) ? fs.readdirSync(notes) : []) {
    const note = path.join(notes, name);
    const { owner, folder, child } = asRecord(parseJson(readText(note) ?? ''));
    const place = asText(folder);
    if (place && name.startsWith(PREFIX) && path.basename(place) === name && !isAlive(asCount(owner))) {
      clear(note, place, asCount(child));
    }
  }
}

/** The folder is removed when the work ends, on Ctrl-C, and after `kill -9` by the next `sweepScratch`. */
export async function withScratch<T>(paths: Paths, work: (scratch: Scratch) => Promise<T>): Promise<T> {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(paths.env.TMPDIR || os.tmpdir(), PREFIX)));
  const note = path.join(notesFolder(paths), path.basename(folder));
  let child = 0;
  let interrupted = false;
  const adopt = (pid: number): void => {
    child = pid;
    writePrivateFile(note, JSON.stringify({ owner: process.pid, folder, child }));
  };
  const release = whenWeAreEnded(() => {
    interrupted = true;
    clear(note, folder, child);
  });
  try {
    adopt(0);
    return await work({ path: folder, adopt, interrupted: () => interrupted });
  } finally {
    release();
    clear(note, folder, child);
  }
}
