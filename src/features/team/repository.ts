import fs from 'node:fs';
import path from 'node:path';
import { digest } from '../../core/base/digest.ts';
import type { SharedSkill } from '../../core/domain/team.ts';
import { tryGit } from '../../core/system/git.ts';
import { toMainCheckoutPath } from '../../core/system/real-folders.ts';
import { findGitOrigin, type GitOrigin } from '../../engine/catalog/identity/git-origin.ts';
import { loadRepositoryIdentity, saveRepositoryIdentity } from '../../engine/store/team.ts';
import type { Workspace } from '../../engine/store/workspace.ts';

export type RepositoryIds = Pick<SharedSkill, 'history' | 'remote' | 'repository'>;

/** A folder's location, in terms that are the same in every clone. */
export interface RepositoryLocation extends RepositoryIds {
  /** A digest of the path from the root of the repository. */
  readonly within: string;
}

/** Asks git, and remembers the answer for when the folder is gone. */
export function locateInRepository({ paths, store }: Workspace, given: string): RepositoryLocation {
  const inWorktree = /[/\\]\.claude[/\\]worktrees[/\\][^/\\]+/;
  const folder = [toMainCheckoutPath(given), given, given.replace(inWorktree, '')].find(fs.existsSync) ?? given;
  const kept = loadRepositoryIdentity(store, given);
  const known: (RepositoryLocation & Pick<GitOrigin, 'firstCommit'>) | null = kept === null ? null : JSON.parse(kept);
  const prefix = tryGit(paths, folder, 'rev-parse', '--show-prefix');
  if (prefix === null && known) return known;

  const { firstCommit, address } =
    prefix === null
      ? { firstCommit: null, address: null }
      : findGitOrigin(paths, folder, { last: known?.firstCommit ?? null });
  // With no remote and no commit, folders with the same name count as one project.
  const remote = address ?? (firstCommit === null ? path.basename(folder).normalize() : null);
  const place = {
    firstCommit,
    within: digest(prefix ?? ''),
    history: firstCommit && digest('history', firstCommit),
    remote: remote && digest('remote', remote),
    repository: address && digest('repository', path.posix.basename(address)),
  };
  if (JSON.stringify(place) !== kept) saveRepositoryIdentity(store, given, JSON.stringify(place));
  return place;
}

/**
 * Clones share a remote, or a first commit when they are forks, use an alias for the host or have no remote.
 * Repositories that began as copies of one starter share a first commit too, and differ by name.
 */
export function isSameRepository(a: RepositoryIds, b: RepositoryIds): boolean {
  if (a.remote !== null && a.remote === b.remote) return true;
  const mayBeOne = a.repository === null || b.repository === null || a.repository === b.repository;
  return a.history !== null && a.history === b.history && mayBeOne;
}
