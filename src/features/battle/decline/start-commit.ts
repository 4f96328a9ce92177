import type { Paths } from '../../../core/system/paths.ts';
import { readGit } from '../../../engine/trials/checkout.ts';

const MAX_REFLOG_ENTRIES = 20_000;

export interface StartCommit {
  readonly id: string;
  /** True if from the reflog. Otherwise it is the branch's last commit by date, which a pull or rebase can falsify. */
  readonly certain: boolean;
}

interface Reflog {
  readonly readAt: number;
  /** Newest first. Null outside a repository. */
  readonly moves: readonly { readonly id: string; readonly seconds: number }[] | null;
}

/** Cached by project, because an audit asks for every declining skill and past entries do not change. */
const reflogs = new Map<string, Reflog>();

async function readReflog(paths: Paths, project: string, at: number): Promise<Reflog> {
  const known = reflogs.get(project);
  if (known && at < known.readAt) return known;
  const readAt = Date.now();
  // HEAD@{date} would answer with the oldest entry for a time before it.
  const format = ['--date=unix', '--format=%H %gd'];
  const log = await readGit(paths, project, 'log', '--walk-reflogs', `-${MAX_REFLOG_ENTRIES}`, ...format, 'HEAD', '--');
  const lines = log === null ? null : [...log.matchAll(/^([0-9a-f]+) HEAD@\{(\d+)\}$/gm)];
  const reflog = { readAt, moves: lines?.map(([, id = '', seconds]) => ({ id, seconds: Number(seconds) })) ?? null };
  reflogs.set(project, reflog);
  return reflog;
}

/** What a project had checked out when a run began. It only reads, and gives null where git cannot tell. */
export async function findStartCommit(
  paths: Paths,
  project: string,
  { at, branch }: { readonly at: number; readonly branch: string | null },
): Promise<StartCommit | null> {
  const { moves } = await readReflog(paths, project, at);
  const seconds = Math.floor(at / 1000);
  const move = moves?.find((each) => each.seconds <= seconds);
  if (move) return { id: move.id, certain: true };
  if (moves === null || branch === null) return null;
  const last = ['-1', '--first-parent', `--before=@${seconds} +0000`];
  const dated = await readGit(paths, project, 'rev-list', ...last, `refs/heads/${branch}`, '--');
  return dated ? { id: dated, certain: false } : null;
}
