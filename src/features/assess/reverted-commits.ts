import fs from 'node:fs';
import { findTool } from '../../agents/registry/tools.ts';
import { collectStrings } from '../../core/base/json.ts';
import { DAY, MINUTE } from '../../core/base/time.ts';
import type { Execution } from '../../core/domain/execution.ts';
import type { GradedRun } from '../../core/domain/graded-run.ts';
import { withoutGitLocationVars } from '../../core/system/git-env.ts';
import { runProcess } from '../../core/system/process.ts';
import { loadExecution } from '../../engine/store/executions.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import type { LoadedRun } from './grade-history.ts';
import type { AssessmentTarget } from './target.ts';

const WINDOW_MS = 90 * DAY;
const MAX_REVERTS = 200;
/** Time limits for one git call, and for all git calls of one command. */
const GIT_CALL_TIMEOUT_MS = 2000;
const GIT_TOTAL_TIMEOUT_MS = 5000;

interface Commit {
  readonly id: string;
  /** The author date, which a rebase keeps. */
  readonly at: number;
  readonly subject: string;
}

export interface Revert {
  readonly commit: Commit;
  readonly by: Commit;
}

interface RevertSearch {
  readonly byProject: Map<string, Promise<Revert[]>>;
  leftMs: number;
}

/** Cached by the skill index, which all targets of an audit share, so git runs once per project. */
const searches = new WeakMap<AssessmentTarget['index'], RevertSearch>();

/** The commits that `git revert` undid and that were not applied again. Empty when git fails or times out. */
async function listReverts({ paths, now }: Workspace, project: string, search: RevertSearch): Promise<Revert[]> {
  const log = async (...args: string[]): Promise<(Commit & { readonly body: string })[]> => {
    if (search.leftMs <= 0 || !fs.existsSync(project)) return [];
    const started = performance.now();
    const { stdout } = await runProcess(
      'git',
      ['log', '-z', '--no-show-signature', '--format=%H %at %s%n%b', ...args, '--'],
      // A partial clone would otherwise fetch a commit that it lacks.
      {
        cwd: project,
        env: { ...withoutGitLocationVars(paths.env), GIT_NO_LAZY_FETCH: '1' },
        timeoutMs: GIT_CALL_TIMEOUT_MS,
      },
    );
    search.leftMs -= performance.now() - started;
    return stdout.split('\0').flatMap((entry) => {
      const [, id, seconds, subject = '', body = ''] = /^([0-9a-f]+) (\d+) (.*)\n([\s\S]*)/.exec(entry) ?? [];
      return id ? { id, at: Number(seconds) * 1000, subject, body } : [];
    });
  };
  const since = `--since=@${Math.floor((now() - WINDOW_MS) / 1000)} +0000`;
  const branches = ['--branches', '--remotes', 'HEAD'];
  const reverting = await log(`-${MAX_REVERTS}`, since, '--grep=This reverts commit', ...branches);
  const pairs = reverting.flatMap((by) =>
    [...by.body.matchAll(/This reverts commit ([0-9a-f]{7,64})/g)].map(([, id = '']) => ({ by, id })),
  );
  const isInEffect = (commit: Commit): boolean =>
    !pairs.some(({ by, id }) => commit.id.startsWith(id) && isInEffect(by));
  const inEffect = pairs.filter(({ by }) => isInEffect(by)).slice(0, MAX_REVERTS);
  if (inEffect.length === 0) return [];
  const undone = await log('--no-walk', '--ignore-missing', ...inEffect.map(({ id }) => id));
  return undone.flatMap((commit) => {
    const by = inEffect.find(({ id }) => commit.id.startsWith(id))?.by;
    return by ? { commit, by } : [];
  });
}

/**
 * Whether the run made the commit: git printed its id, or the run committed with that subject at that time. The second
 * test is needed because a rebase changes the id and --quiet hides it.
 */
function madeCommit({ steps, at, durationMs }: Execution, commit: Commit): boolean {
  const isDuring = commit.at >= at - MINUTE && commit.at <= at + durationMs + MINUTE;
  return steps.some((step) => {
    if (step.kind !== 'tool' || findTool(step.name)?.kind !== 'shell') return false;
    const command = collectStrings(step.input).join('\n');
    if (!/\bgit\b.{0,200}\bcommit\b/.test(command)) return false;
    const printed = [...step.output.matchAll(/^\[.{1,200} ([0-9a-f]{7,64})\] /gm)];
    if (printed.some(([, id = '']) => commit.id.startsWith(id))) return true;
    return isDuring && !step.failed && commit.subject !== '' && command.includes(commit.subject);
  });
}

/** Latest first. Beyond the sample, only the run that started last before a reverted commit is loaded. */
export async function findRevertedCommits(
  workspace: Workspace,
  { index }: AssessmentTarget,
  runs: readonly GradedRun[],
  sample: readonly LoadedRun[],
): Promise<(Revert & { readonly execution: string })[]> {
  const search = searches.get(index) ?? {
    byProject: new Map<string, Promise<Revert[]>>(),
    leftMs: GIT_TOTAL_TIMEOUT_MS,
  };
  searches.set(index, search);
  const now = workspace.now();
  const recent = runs.filter(({ at, gradable }) => gradable && at >= now - WINDOW_MS).reverse();
  const found = new Map<string, Revert & { execution: string }>();
  for (const project of new Set(recent.map((run) => run.project))) {
    if (project === null) continue;
    const reverts = search.byProject.get(project) ?? listReverts(workspace, project, search);
    search.byProject.set(project, reverts);
    for (const { commit, by } of await reverts) {
      const madeIt = (execution: Execution | null | undefined): execution is Execution =>
        !!execution && madeCommit(execution, commit);
      const before = recent.find((run) => run.project === project && run.at <= commit.at + 1000);
      const maker =
        sample.map(({ execution }) => execution).find(madeIt) ??
        [before && loadExecution(workspace.store, before.id, { now })].find(madeIt);
      // A run that reverts its own commit does not count.
      if (maker && by.at > maker.at + maker.durationMs) found.set(commit.id, { commit, by, execution: maker.id });
    }
  }
  return [...found.values()].sort((a, b) => b.by.at - a.by.at);
}
