import fs from 'node:fs';
import path from 'node:path';
import { MINUTE } from '../../core/base/time.ts';
import { UserError } from '../../core/base/user-error.ts';
import type { Checkout } from '../../core/domain/trial.ts';
import { withoutGitLocationVars } from '../../core/system/git-env.ts';
import type { Paths } from '../../core/system/paths.ts';
import { describeExit, type ProcessResult, runProcess } from '../../core/system/process.ts';

const GIT_TIMEOUT_MS = 5 * MINUTE;

/** Left out of the worktree, because a trial could read these even though it does not load them. */
const ALWAYS_HIDDEN = ['**/.claude/skills/', '**/.claude/commands/', '**/.claude/agents/', '.skill-picker/'];

/** Git settings for the private clone. No hook or signing prompt runs, and commits need no identity from the user. */
const CLONE_CONFIG = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  'core.sparseCheckout=true',
  'core.sparseCheckoutCone=false',
  'commit.gpgSign=false',
  'gc.auto=0',
  'user.name=Trial',
  'user.email=trial@example.com',
];

function git(paths: Paths, cwd: string, ...args: string[]): Promise<ProcessResult> {
  const env = { ...withoutGitLocationVars(paths.env), LC_ALL: 'C', GIT_OPTIONAL_LOCKS: '0', GIT_LFS_SKIP_SMUDGE: '1' };
  return runProcess('git', args, { cwd, env, timeoutMs: GIT_TIMEOUT_MS });
}

/** The trimmed output of a git command that only reads, or null if it fails or takes over 20 seconds. */
export async function readGit({ env }: Paths, cwd: string, ...args: string[]): Promise<string | null> {
  const { code, stdout } = await runProcess('git', args, { cwd, env: withoutGitLocationVars(env), timeoutMs: 20_000 });
  return code === 0 ? stdout.trim() : null;
}

function checkoutError(folder: string, run: ProcessResult): UserError {
  const hint = /unable to read/.test(run.stderr)
    ? 'A trial needs every file of its commit, which a partial clone may lack. Run this in a full clone.'
    : 'Check that `git status` works there.';
  return new UserError(`Cannot check out ${folder}: git ${describeExit(run)}.`, hint);
}

/** Where trials start for someone who works in `folder`. Null outside a repository, and before its first commit. */
export async function findCheckout(paths: Paths, folder: string, commit?: string | null): Promise<Checkout | null> {
  if (!fs.existsSync(folder)) {
    throw new UserError(`The project ${folder} is gone.`, 'Start a new battle from the folder where it is now.');
  }
  const top = await git(paths, folder, 'rev-parse', '--show-toplevel', '--show-prefix');
  const outside = top.ended === 'not-started' || /not a git repository/.test(top.stderr);
  if (outside && !commit) return null;
  if (top.code !== 0) throw checkoutError(folder, top);
  const [root = '', prefix = ''] = top.stdout.split('\n');
  const found = await git(paths, root, 'rev-parse', '--verify', '--quiet', `${commit ?? 'HEAD'}^{commit}`);
  if (found.code !== 0) {
    if (!commit) return null;
    throw new UserError(`${root} has no commit "${commit}".`, 'Fetch it, or change the "commit" of the task.');
  }
  const branch = (await git(paths, root, 'symbolic-ref', '--quiet', '--short', 'HEAD')).stdout.trim() || null;
  return { root, prefix, commit: found.stdout.trim(), branch, hidden: [] };
}

/** The latest commit that changed more than these places, which are relative to the top folder, and hidden files. */
export async function findLastCommitOutside(
  paths: Paths,
  { root, commit }: Checkout,
  places: readonly string[],
): Promise<string | null> {
  const excluded = [
    ...ALWAYS_HIDDEN.map((glob) => `:(exclude,glob)${glob}**`),
    ...places.map((place) => `:(exclude,literal)${place}`),
  ];
  return (await readGit(paths, root, 'rev-list', '-1', commit, '--', ...excluded)) || null;
}

export async function filterCommitted(
  paths: Paths,
  { root, commit }: Checkout,
  places: readonly string[],
): Promise<string[]> {
  if (places.length === 0) return [];
  const run = await git(paths, root, '--literal-pathspecs', 'ls-tree', '-rtz', '--name-only', commit, '--', ...places);
  if (run.code !== 0) throw checkoutError(root, run);
  const committed = new Set(run.stdout.split('\0'));
  return places.filter((place) => committed.has(place));
}

export async function hasUncommittedChanges(paths: Paths, { root }: Checkout): Promise<boolean> {
  return (await git(paths, root, 'status', '--porcelain', '--', ':(exclude,glob)**/.skill-picker/**')).stdout !== '';
}

/** The patterns of a sparse checkout that has every file but the hidden ones. */
export function listSparsePatterns(hidden: readonly string[]): string[] {
  const excluded = [...ALWAYS_HIDDEN, ...hidden.map((file) => `/${file.replace(/[\\*?[ ]/g, '\\$&')}`)];
  return ['/*', ...excluded.map((line) => `!${line}`)];
}

/**
 * Makes the folder that a trial works in, and returns where it starts. The worktree belongs to a clone of its own,
 * which borrows the project's objects and has no remote. A worktree of the project itself would share its branches,
 * stash, config and hooks with whatever the trial does.
 */
export async function createWorktree(paths: Paths, scratch: string, checkout: Checkout | null): Promise<string> {
  // With any name but .git, Claude Code refuses even `git status` in the worktree.
  const [clone, tree] = [path.join(scratch, 'clone', '.git'), path.join(scratch, 'work')];
  if (checkout) {
    const { root, commit, branch, hidden } = checkout;
    const mustRun = async (cwd: string, ...args: string[]): Promise<void> => {
      const run = await git(paths, cwd, ...args);
      if (run.code !== 0) throw checkoutError(root, run);
    };
    const config = CLONE_CONFIG.flatMap((setting) => ['-c', setting]);
    const bare = ['clone', '--quiet', '--bare', '--shared', '--template=', ...config];
    await mustRun(scratch, '-c', 'clone.defaultRemoteName=origin', ...bare, '--', root, clone);
    await mustRun(scratch, `--git-dir=${clone}`, 'config', '--remove-section', 'remote.origin');
    const head = branch === null ? ['--detach'] : ['-B', branch];
    await mustRun(scratch, `--git-dir=${clone}`, 'worktree', 'add', '--quiet', '--no-checkout', ...head, tree, commit);
    // With a sparse checkout, the hidden files do not show as deleted.
    const info = path.join(clone, 'worktrees', 'work', 'info');
    fs.mkdirSync(info, { recursive: true });
    fs.writeFileSync(path.join(info, 'sparse-checkout'), [...listSparsePatterns(hidden), ''].join('\n'));
    await mustRun(tree, 'read-tree', '-mu', 'HEAD');
  }
  const start = path.join(tree, checkout?.prefix ?? '');
  fs.mkdirSync(start, { recursive: true });
  return start;
}
