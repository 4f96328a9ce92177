import path from 'node:path';
import { tryGit } from '../../../core/system/git.ts';
import type { Paths } from '../../../core/system/paths.ts';

/** How many clones of clones on one disk are followed to their source. */
const MAX_HOPS = 3;

/** What all clones of a repository have in common. */
export interface GitOrigin {
  readonly firstCommit: string | null;
  /** The remote, as `host/owner/name`. */
  readonly address: string | null;
}

/** Drops the scheme, user, token and port. Null for a folder. */
function normalizeRemoteUrl(url: string): string | null {
  const [, host, rest] =
    /^(?!file:)[a-z][\w+]*:\/\/(?:.*@)?([^/:]+)(?::\d*)?\/([^?#]+)/i.exec(url) ??
    /^(?:[^/]*@)?([^/\\:]{2,}):(?!\/\/)(.+)/.exec(url) ??
    [];
  return rest ? `${host}/${rest.replace(/^\/+|(\.git)?\/*$/g, '')}`.toLowerCase() : null;
}

/** What earlier answers can save. */
export interface KnownCommits {
  /** The first commit that git gave for this folder last time. */
  readonly last: string | null;
  /** The first commits of other clones, by their remotes. */
  readonly byAddress?: ReadonlyMap<string, string>;
  /** What the repository's own files show, which saves starting git to ask. */
  readonly seen?: { readonly isShallow: boolean; readonly mayHaveRemote: boolean };
}

export function findGitOrigin(paths: Paths, folder: string, known: KnownCommits, hops: number = 0): GitOrigin {
  const git = (...args: string[]): string | null => tryGit(paths, folder, ...args);
  const { seen, ...forSource } = known;
  const listed = seen?.mayHaveRemote === false ? '' : git('remote', '-v');
  const remotes = [...(listed ?? '').matchAll(/^(\S+)\t(.+) \(fetch\)/gm)];
  const url = (remotes.find(([, name]) => name === 'origin') ?? remotes[0])?.[2];
  const address = url === undefined ? null : normalizeRemoteUrl(url);
  const ofOtherClone = address === null ? undefined : known.byAddress?.get(address);
  if (ofOtherClone) return { firstCommit: ofOtherClone, address };
  const source =
    url !== undefined && address === null && hops < MAX_HOPS
      ? findGitOrigin(paths, path.resolve(folder, url.replace(/^file:\/\//, '')), forSource, hops + 1)
      : { firstCommit: null, address };
  if (seen?.isShallow ?? git('rev-parse', '--is-shallow-repository') !== 'false') return source;
  // Walking a long history takes seconds, so the cached first commit is used while it exists.
  const isStillThere = known.last !== null && git('cat-file', '-e', known.last) !== null;
  const firstCommit = isStillThere ? known.last : git('rev-list', '--first-parent', '--max-parents=0', 'HEAD');
  return { firstCommit, address: source.address };
}
