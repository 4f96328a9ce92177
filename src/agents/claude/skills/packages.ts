import fs from 'node:fs';
import path from 'node:path';
import { withoutGitLocationVars } from '../../../core/system/git-env.ts';
import { isWithin, type Paths } from '../../../core/system/paths.ts';
import { findRepositoryRoot } from '../../../core/system/real-folders.ts';
import { findProjectFolders } from '../project-folders.ts';

/** Every command waits for the search, so it stops at `packages/group/name`, and in a repository this wide. */
const MAX_DEPTH = 3;
const MAX_FOLDERS = 2000;

function listSubfolders(folder: string): string[] {
  try {
    return fs
      .readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isDirectory() && !entry.name.startsWith('.') && entry.name !== 'node_modules')
      .map(({ name }) => folder + path.sep + name);
  } catch {
    // Claude Code cannot work in a folder that it may not list either.
    return [];
  }
}

/** Claude Code loads no skills from a folder that git ignores. */
function dropIgnored(paths: Paths, folders: readonly string[]): string[] {
  // Loaded here, since few repositories get this far.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { stdout } = spawnSync('git', ['-c', 'core.fsmonitor=false', 'check-ignore', '-z', '--stdin'], {
    cwd: paths.cwd,
    env: withoutGitLocationVars(paths.env),
    input: folders.join('\0'),
    encoding: 'utf8',
  });
  const ignored = new Set(stdout?.split('\0'));
  return folders.filter((folder) => !ignored.has(folder));
}

/** Whether a folder is a part of the project that the current folder is in, and lies below the current folder. */
export function isPackageBelow(paths: Paths, folder: string): boolean {
  if (folder === paths.cwd || !isWithin(paths.cwd, folder) || !isInProject(paths)) return false;
  return findRepositoryRoot(folder) === findRepositoryRoot(paths.cwd);
}

function isInProject(paths: Paths): boolean {
  if (isWithin(paths.cwd, paths.home)) return false;
  return findRepositoryRoot(paths.cwd) !== null || findProjectFolders(paths, paths.cwd).includes(paths.cwd);
}

/** The folders below the current one that have skills, which load once the model works on a file there. */
export function findPackages(paths: Paths): string[] {
  const folders: string[] = [];
  let level = isInProject(paths) ? [paths.cwd] : [];
  for (let depth = 0; depth < MAX_DEPTH && folders.length < MAX_FOLDERS; depth++) {
    level = level.flatMap(listSubfolders).slice(0, MAX_FOLDERS - folders.length);
    folders.push(...level);
  }
  const found = folders.filter((folder) => fs.existsSync(`${folder}/.claude/skills`) && isPackageBelow(paths, folder));
  return found.length > 0 ? dropIgnored(paths, found) : [];
}
