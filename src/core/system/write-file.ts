import fs from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { errorMessage, UserError } from '../base/user-error.ts';

function write(file: string, data: string | Buffer, mode: number | undefined): void {
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true, mode: mode === undefined ? 0o777 : 0o700 });
    writeFileAtomic.sync(file, data, { mode });
  } catch (error) {
    throw new UserError(
      `Cannot write ${file}: ${errorMessage(error)}`,
      'Check that the folder is yours to write to and that the disk has room. The file is as it was.',
    );
  }
}

/** Replaces a file in one step, through a symbolic link, keeping its mode. Makes missing folders. */
export function writeFile(file: string, data: string | Buffer): void {
  write(file, data, undefined);
}

/** The same for a file that only the user may read: anything that quotes their history or settings. */
export function writePrivateFile(file: string, data: string | Buffer): void {
  write(file, data, 0o600);
}
