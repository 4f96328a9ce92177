import fs from 'node:fs';
import path from 'node:path';
import { memoize } from '../../../core/base/memoize.ts';
import { lastPathSegment, listPathAndParents, toComparablePath } from '../../../core/system/recorded-path.ts';
import { type Clone, listClones, loadCheckouts, saveCheckout } from '../../store/identity.ts';
import type { CatalogWorkspace } from '../catalog.ts';
import { findGitOrigin } from './git-origin.ts';

/** A clone's main folder, or one of its worktrees. */
export interface KnownCheckout {
  readonly root: string;
  readonly clone: Clone;
}

export interface Checkouts {
  /** The checkout that a comparable path is in, or was in when it was last seen. */
  find(folder: string): KnownCheckout | null;
  /** Every clone that was ever seen. */
  listClones(): Clone[];
}

/** The folder that all worktrees of one clone share. */
function findSharedGitFolder(root: string): string {
  const entry = path.join(root, '.git');
  if (fs.statSync(entry).isDirectory()) return entry;
  const own = /^gitdir: (.+?)\s*$/m.exec(fs.readFileSync(entry, 'utf8'))?.[1] ?? '.git';
  return path.resolve(root, own).replace(/[/\\]worktrees[/\\][^/\\]+$/, '');
}

/** Null when `root` is not the top of a checkout, or its repository cannot be read. */
function statClone(
  root: string,
): (Pick<Clone, 'id' | 'mark'> & { readonly shared: string; readonly isShallow: boolean }) | null {
  if (!path.isAbsolute(root) || !fs.existsSync(`${root}/.git`)) return null;
  try {
    const shared = findSharedGitFolder(root);
    const [folder, config] = [fs.statSync(shared), fs.statSync(path.join(shared, 'config'))];
    // Neither changes when the folder is renamed. The first commit creates `logs`, and a new remote changes `config`.
    const hasCommits = fs.existsSync(`${shared}/logs`);
    const isShallow = fs.existsSync(`${shared}/shallow`);
    return {
      id: `${folder.ino}-${folder.birthtimeMs}`,
      mark: `${config.mtimeMs} ${hasCommits} ${isShallow}`,
      shared,
      isShallow,
    };
  } catch {
    return null;
  }
}

/** A remote may also come from a file that the config includes. If the config cannot be read, git decides. */
function mayHaveRemote(gitFolder: string): boolean {
  try {
    return /\[\s*(remote|include)/i.test(fs.readFileSync(path.join(gitFolder, 'config'), 'utf8'));
  } catch {
    return true;
  }
}

/** Git is asked once about each clone, and its answer is stored for later runs and for when the folder is gone. */
export function openCheckouts({ paths, store }: CatalogWorkspace): Checkouts {
  const roots = store ? loadCheckouts(store) : new Map<string, string>();
  const clones = new Map((store ? listClones(store) : []).map((clone) => [clone.id, clone]));
  const byAddress = new Map<string, string>();
  for (const { address, first_commit } of clones.values())
    if (address && first_commit) byAddress.set(address, first_commit);
  const home = toComparablePath(paths.home);

  const findClone = memoize((root: string): Clone | undefined => {
    // A home folder that is a repository of dotfiles does not make one project of all that is in it.
    const seen = root === home ? null : statClone(root);
    const known = clones.get(seen?.id ?? roots.get(root) ?? '');
    if (!seen || (known?.mark === seen.mark && roots.get(root) === seen.id)) return known;
    const { firstCommit, address } =
      known?.mark === seen.mark
        ? { firstCommit: known.first_commit, address: known.address }
        : findGitOrigin(paths, root, {
            last: known?.first_commit ?? null,
            byAddress,
            seen: { isShallow: seen.isShallow, mayHaveRemote: mayHaveRemote(seen.shared) },
          });
    const clone = { id: seen.id, mark: seen.mark, first_commit: firstCommit, address };
    clones.set(clone.id, clone);
    if (address && firstCommit) byAddress.set(address, firstCommit);
    if (store) saveCheckout(store, root, clone);
    return clone;
  });
  return {
    find: (folder) => {
      const root = listPathAndParents(folder).find(findClone) ?? '';
      const clone = clones.get(findClone(root)?.id ?? '');
      return clone ? { root, clone } : null;
    },
    listClones: () => [...clones.values()],
  };
}

/**
 * Returns a function that gives all clones of a repository one id. They share a remote, or a first commit when they are
 * forks or have no remote. Repositories that began as copies of one starter share that too, and differ by name.
 */
export function createRepositoryIds(clones: readonly Clone[]): (clone: Clone) => string {
  const byId = new Map(clones.map((clone) => [clone.id, clone]));
  const commitOf = new Map<string | null, string>();
  const namesOf = new Map<string, Set<string>>();
  for (const { first_commit: commit, address } of clones) {
    if (commit === null || address === null) continue;
    commitOf.set(address, commit);
    namesOf.set(commit, (namesOf.get(commit) ?? new Set<string>()).add(lastPathSegment(address)));
  }
  return (clone) => {
    const { id, first_commit, address } = byId.get(clone.id) ?? clone;
    const commit = commitOf.get(address) ?? first_commit;
    if (commit === null) return `git:${address?.replaceAll('/', ':') ?? id}`;
    const isShared = address !== null && (namesOf.get(commit)?.size ?? 0) > 1;
    return isShared ? `git:${commit}:${lastPathSegment(address)}` : `git:${commit}`;
  };
}
