import path from 'node:path';
import { memoize } from '../../../core/base/memoize.ts';
import { tryRealPath } from '../../../core/system/real-folders.ts';
import { findHomePart, toComparablePath } from '../../../core/system/recorded-path.ts';
import type { CatalogWorkspace } from '../catalog.ts';
import { type Checkouts, createRepositoryIds, type KnownCheckout, openCheckouts } from './checkouts.ts';

/** Where a folder is, in terms that survive a move and are the same in every clone and worktree. */
export interface Place {
  /** The repository's id followed by the path inside it, or the comparable path of a folder outside any repository. */
  readonly id: string;
  readonly repository: string | null;
  /** The folder is gone, and nothing certain is known about it. */
  readonly lost: boolean;
}

interface LocatedFolder {
  readonly folder: string;
  readonly checkout: KnownCheckout | null;
  readonly exists: boolean;
}

/** `shop/.claude/worktrees/fix`, `shop/.worktrees/fix`, `shop/worktrees/fix`, and `shop.worktrees/fix` beside it. */
const WORKTREE = /^(.+?)(\/\.claude\/|\/\.|[/.-])worktrees\/[^/]+(.*)$/;

function findOnDisk(folder: string): string | null {
  const real = path.isAbsolute(folder) ? tryRealPath(folder) : null;
  return real && toComparablePath(real);
}

/** The same place in the main checkout, for a removed worktree that lay where tools usually put them. */
function findRemovedWorktreePlace(checkouts: Checkouts, home: string, folder: string): string | null {
  const [, main, separator = '', rest = ''] = WORKTREE.exec(folder) ?? [];
  if (main === undefined || main === home || findHomePart(main) === main) return null;
  if (!separator.startsWith('/.') && checkouts.find(main)?.root !== main) return null;
  // A worktree that is named after its branch can be several folders deep.
  const parts = rest.split('/');
  const places = parts.map((_, skipped) => [main, ...parts.slice(skipped + 1)].join('/'));
  return places.find(findOnDisk) ?? main;
}

function locateFolder(checkouts: Checkouts, home: string, recorded: string): LocatedFolder {
  const real = findOnDisk(recorded);
  const folder = real ?? recorded;
  const checkout = checkouts.find(folder);
  if (real !== null) return { folder, checkout, exists: true };
  const isRememberedWorktree = checkout !== null && !WORKTREE.test(`/_${folder.slice(checkout.root.length)}`);
  if (isRememberedWorktree) return { folder, checkout, exists: false };
  const main = findRemovedWorktreePlace(checkouts, home, folder);
  if (main !== null) return locateFolder(checkouts, home, main);
  const formerHome = findHomePart(folder);
  const today = formerHome === null ? null : findOnDisk(home + folder.slice(formerHome.length));
  return today === null ? { folder, checkout, exists: false } : locateFolder(checkouts, home, today);
}

/** Looks at these folders while they exist, and returns a function that gives the place of any folder. */
export function createPlaceFinder(workspace: CatalogWorkspace, folders: Iterable<string>): (folder: string) => Place {
  const checkouts = openCheckouts(workspace);
  const home = toComparablePath(workspace.paths.home);
  const locate = memoize((folder: string) => locateFolder(checkouts, home, toComparablePath(folder)));
  for (const folder of folders) locate(folder);
  const repositoryOf = createRepositoryIds(checkouts.listClones());
  return memoize((recorded) => {
    const { folder, checkout, exists } = locate(recorded);
    if (checkout === null) return { id: folder.normalize(), repository: null, lost: !exists };
    const repository = repositoryOf(checkout.clone);
    const lost = !exists && checkout.clone.first_commit === null && checkout.clone.address === null;
    return { id: repository + folder.slice(checkout.root.length).normalize(), repository, lost };
  });
}
