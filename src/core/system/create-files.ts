import fs from 'node:fs';
import path from 'node:path';
import { errorCode, errorMessage, tryOr, UserError } from '../base/user-error.ts';

export interface NewFile {
  readonly path: string;
  readonly data: string | Uint8Array;
}

/** A broken symbolic link counts as existing, because writing would follow it. */
export function refuseExisting(target: string, hint: string): void {
  const existing = tryOr(null, () => fs.lstatSync(target));
  if (existing) throw new UserError(`${target} already exists, and was left as it is.`, hint);
}

/** Makes all the files or none, and never replaces one. `hint` is the next step when one is in the way. */
export function createFiles(files: readonly NewFile[], hint: string): void {
  for (const file of files) refuseExisting(file.path, hint);
  const created: string[] = [];
  for (const file of files) {
    try {
      fs.mkdirSync(path.dirname(file.path), { recursive: true });
      fs.closeSync(fs.openSync(file.path, 'wx'));
      created.push(file.path);
      fs.writeFileSync(file.path, file.data);
    } catch (error) {
      for (const each of created) fs.rmSync(each, { force: true });
      const fix =
        errorCode(error) === 'EEXIST' ? hint : 'Check that the folder is yours to write to and that the disk has room.';
      throw new UserError(`Cannot write ${file.path}: ${errorMessage(error)}`, fix);
    }
  }
}
