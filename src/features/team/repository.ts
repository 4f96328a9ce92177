import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { toMainCheckoutPath } from '../../agents/claude/project-folders.ts';
import { digest } from '../../core/base/digest.ts';
import { MINUTE } from '../../core/base/time.ts';
import type { SharedSkill } from '../../core/domain/team.ts';
import { withoutGitLocationVars } from '../../core/system/git-env.ts';
import type { Paths } from '../../core/system/paths.ts';
import { loadRepositoryIdentity, saveRepositoryIdentity } from '../../engine/store/team.ts';
import type { Workspace } from '../../engine/store/workspace.ts';

/** How many clones of clones on one disk are followed to their source. */
const MAX_HOPS = 3;

export type RepositoryIds = Pick<SharedSkill, 'history' | 'remote' | 'repository'>;

/** A folder's location, in terms that are the same in every clone. */
export interface RepositoryLocation extends RepositoryIds {
  /** A digest of the path from the root of the repository. */
  readonly within: string;
}

interface Origin {
  readonly firstCommit: string | null;
  readonly address: string | null;
}

/** What git prints, or null if it fails. */
export function tryGit({ env }: Paths, cwd: string, ...args: string[]): string | null {
  const own = withoutGitLocationVars(env);
  try {
    return execFileSync('git', args, { cwd, env: own, encoding: 'utf8', stdio: 'pipe', timeout: MINUTE }).trim();
  } catch {
    return null;
  }
}

/** `host/owner/name` without scheme, user, token or port. Null for a folder. */
function normalizeRemoteUrl(url: string): string | null {
  const [, host, rest] =
    /^(?!file:)[a-z][\w+]*:\/\/(?:.*@)?([^/:]+)(?::\d*)?\/([^?#]+)/i.exec(url) ??
    /^(?:[^/]*@)?([^/\\:]{2,}):(?!\/\/)(.+)/.exec(url) ??
    [];
  return rest ? `${host}/${rest.replace(/^\/+|(\.git)?\/*$/g, '')}`.toLowerCase() : null;
}

function findOrigin(paths: Paths, folder: string, known: string | null, hops: number = 0): Origin {
  const git = (...args: string[]): string | null => tryGit(paths, folder, ...args);
  const remotes = [...(git('remote', '-v') ?? '').matchAll(/^(\S+)\t(.+) \(fetch\)/gm)];
  const named = (wanted: string): RegExpMatchArray | undefined => remotes.find(([, name]) => name === wanted);
  const url = (named('origin') ?? remotes[0])?.[2];
  const address = url === undefined ? null : normalizeRemoteUrl(url);
  const source =
    url !== undefined && address === null && hops < MAX_HOPS
      ? findOrigin(paths, path.resolve(folder, url.replace(/^file:\/\//, '')), known, hops + 1)
      : { firstCommit: null, address };
  if (git('rev-parse', '--is-shallow-repository') !== 'false') return source;
  // Walking a long history takes seconds, so the cached first commit is used while it exists.
  const isStillThere = known !== null && git('cat-file', '-e', known) !== null;
  const firstCommit = isStillThere ? known : git('rev-list', '--first-parent', '--max-parents=0', 'HEAD');
  return { firstCommit, address: source.address };
}

/** Asks git, and remembers the answer for when the folder is gone. */
export function locateInRepository({ paths, store }: Workspace, given: string): RepositoryLocation {
  const inWorktree = /[/\\]\.claude[/\\]worktrees[/\\][^/\\]+/;
  const folder = [toMainCheckoutPath(given), given, given.replace(inWorktree, '')].find(fs.existsSync) ?? given;
  const kept = loadRepositoryIdentity(store, given);
  const known: (RepositoryLocation & Pick<Origin, 'firstCommit'>) | null = kept === null ? null : JSON.parse(kept);
  const prefix = tryGit(paths, folder, 'rev-parse', '--show-prefix');
  if (prefix === null && known) return known;

  const { firstCommit, address } =
    prefix === null ? { firstCommit: null, address: null } : findOrigin(paths, folder, known?.firstCommit ?? null);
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
