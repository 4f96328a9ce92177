import fs from 'node:fs';
import path from 'node:path';
import { UserError, withUserError } from '../../../core/base/user-error.ts';

/** A link counts even when it leads nowhere, as a relative one does while it is moved. */
export function pathExists(place: string): boolean {
  return fs.lstatSync(place, { throwIfNoEntry: false }) !== undefined;
}

/** Fails if the destination exists. */
export function moveWithoutOverwrite(from: string, to: string): void {
  if (pathExists(to)) {
    throw new UserError(`${from} cannot go back, because ${to} exists.`, 'Move or rename that, and run this again.');
  }
  withUserError(`Cannot move ${from}:`, 'It is where it was. Move it by hand.', () => {
    fs.mkdirSync(path.dirname(to), { recursive: true });
    fs.renameSync(from, to);
  });
}

/** Removes the folders that a move made, up to `retired`, as far as they are empty. */
export function removeEmptyParents(place: string): void {
  const folder = path.dirname(place);
  if (!pathExists(folder) || fs.readdirSync(folder).length > 0) return;
  fs.rmdirSync(folder);
  if (path.basename(folder) !== 'retired') removeEmptyParents(folder);
}
