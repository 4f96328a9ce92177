import fs from 'node:fs';
import path from 'node:path';
import { errorCode } from '../base/user-error.ts';

/** The path with symbolic links followed. Null when nothing is there. */
export function tryRealPath(place: string): string | null {
  try {
    return fs.existsSync(place) ? fs.realpathSync.native(place) : null;
  } catch {
    return null;
  }
}

/** Whether the system refuses to list a folder. `existsSync` takes that for a folder that is gone. */
export function isAccessDenied(folder: string): boolean {
  try {
    fs.opendirSync(folder).closeSync();
    return false;
  } catch (error) {
    // The privacy protection of macOS answers EPERM.
    return errorCode(error) === 'EACCES' || errorCode(error) === 'EPERM';
  }
}

/** A folder and those above it, up to the root of its repository, or else of the disk. */
export function upToRepository(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder || fs.existsSync(path.join(folder, '.git')) ? [folder] : [folder, ...upToRepository(parent)];
}

/** The root of the checkout that a folder is in. Null outside a repository. */
export function findRepositoryRoot(folder: string): string | null {
  const top = upToRepository(folder).at(-1) ?? folder;
  return fs.existsSync(path.join(top, '.git')) ? top : null;
}

/** The same place in the main checkout, for a folder in a linked git worktree. Any other folder comes back as it is. */
export function toMainCheckoutPath(folder: string): string {
  try {
    const root = upToRepository(folder).at(-1) ?? folder;
    const link = /^gitdir: (.+)[/\\]\.git[/\\]worktrees[/\\]/.exec(fs.readFileSync(path.join(root, '.git'), 'utf8'));
    return link?.[1] ? path.resolve(root, link[1], path.relative(root, folder)) : folder;
  } catch {
    // In a main checkout `.git` is a folder.
    return folder;
  }
}
