import { withoutGitPlaces } from '../../../core/system/git-places.ts';
import type { Paths } from '../../../core/system/paths.ts';
import { runProcess } from '../../../core/system/process.ts';

const TIMEOUT_MS = 20_000;
const MAX_MOVES = 20_000;

export interface StartCommit {
  readonly id: string;
  /** The reflog says so. Otherwise it is the branch's last commit by date, which a late pull or a rebase makes wrong. */
  readonly certain: boolean;
}

interface Reflog {
  readonly readAt: number;
  /** Newest first. Null outside a repository. */
  readonly moves: readonly { readonly id: string; readonly seconds: number }[] | null;
}

/** By project. An audit asks for every skill that declined, and what was checked out before a reading stays true. */
const reflogs = new Map<string, Reflog>();

async function git({ env }: Paths, project: string, ...args: string[]): Promise<string | null> {
  const options = { cwd: project, env: withoutGitPlaces(env), timeoutMs: TIMEOUT_MS };
  const { code, stdout } = await runProcess('git', args, options);
  return code === 0 ? stdout.trim() : null;
}

async function reflogUntil(paths: Paths, project: string, at: number): Promise<Reflog> {
  const known = reflogs.get(project);
  if (known && at < known.readAt) return known;
  const readAt = Date.now();
  // HEAD@{date} would answer with the oldest entry for a time before it.
  const format = ['--date=unix', '--format=%H %gd'];
  const log = await git(paths, project, 'log', '--walk-reflogs', `-${MAX_MOVES}`, ...format, 'HEAD', '--');
  const lines = log === null ? null : [...log.matchAll(/^([0-9a-f]+) HEAD@\{(\d+)\}$/gm)];
  const reflog = { readAt, moves: lines?.map(([, id = '', seconds]) => ({ id, seconds: Number(seconds) })) ?? null };
  reflogs.set(project, reflog);
  return reflog;
}

/** What a project had checked out when a run began. It only reads, and gives null where git cannot tell. */
export async function startCommit(
  paths: Paths,
  project: string,
  { at, branch }: { readonly at: number; readonly branch: string | null },
): Promise<StartCommit | null> {
  const { moves } = await reflogUntil(paths, project, at);
  const seconds = Math.floor(at / 1000);
  const move = moves?.find((each) => each.seconds <= seconds);
  if (move) return { id: move.id, certain: true };
  if (moves === null || branch === null) return null;
  const last = ['-1', '--first-parent', `--before=@${seconds} +0000`];
  const dated = await git(paths, project, 'rev-list', ...last, `refs/heads/${branch}`, '--');
  return dated ? { id: dated, certain: false } : null;
}
