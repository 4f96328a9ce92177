import fs from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { withUserError } from '../base/user-error.ts';

/** Replaces a file in one step, through a symbolic link, keeping its mode unless given one. Makes missing folders. */
export function writeFile(file: string, data: string | Buffer, mode?: number): void {
  const hint = 'Check that the folder is yours to write to and that the disk has room. The file is as it was.';
  withUserError(`Cannot write ${file}:`, hint, () => {
    fs.mkdirSync(path.dirname(file), { recursive: true, mode: mode === undefined ? 0o777 : 0o700 });
    writeFileAtomic.sync(file, data, { mode });
  });
}

/** The same for a file that only the user may read: anything that quotes their history or settings. */
export function writePrivateFile(file: string, data: string | Buffer): void {
  writeFile(file, data, 0o600);
}
