import fs from 'node:fs';
import path from 'node:path';

function resolveLinks(place: string): string {
  return fs.existsSync(place) ? fs.realpathSync(place) : place;
}

function findAbove(folder: string): string | null {
  const marker = path.join(folder, '.git');
  const stats = fs.statSync(marker, { throwIfNoEntry: false });
  if (stats?.isDirectory()) return marker;
  // In a linked worktree or a submodule, it is a file that says where the folder is.
  if (stats?.isFile()) return path.resolve(folder, fs.readFileSync(marker, 'utf8').replace('gitdir:', '').trim());
  return path.dirname(folder) === folder ? null : findAbove(path.dirname(folder));
}

/** Git's own folder for the work tree in which a file really lies, after following links. Null outside git. */
export function findGitFolder(file: string): string | null {
  return findAbove(path.dirname(resolveLinks(path.join(resolveLinks(path.dirname(file)), path.basename(file)))));
}
