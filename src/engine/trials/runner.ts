import { randomUUID } from 'node:crypto';
import { removeSessionFolder, removeTrialUsageCounts } from '../../agents/claude/headless/cleanup.ts';
import { type Availability, checkClaudeAvailability, readHeadlessResult } from '../../agents/claude/headless/client.ts';
import { estimateUsd } from '../../agents/claude/headless/estimate-call.ts';
import type { HeadlessLaunch } from '../../agents/claude/headless/launch.ts';
import { restoreSkillFolder } from '../../agents/claude/headless/skill-commands.ts';
import { type HeadlessRun, parseHeadlessStream } from '../../agents/claude/headless/stream.ts';
import { trialSkillFolder } from '../../agents/claude/headless/trial-plugin.ts';
import { classifyTrialEnding, prepareTrialLaunch } from '../../agents/claude/headless/trial-run.ts';
import type { Execution } from '../../core/domain/execution.ts';
import { type Assertion, flattenChecks, isFolderCheck } from '../../core/domain/suite.ts';
import {
  INTERRUPTED_STOP,
  type StoppedRun,
  type StopReason,
  type Trial,
  type TrialSpec,
} from '../../core/domain/trial.ts';
import { loadRedactor, type Redact, redactStrings } from '../../core/redact/redact.ts';
import { withoutGitLocationVars } from '../../core/system/git-env.ts';
import type { Paths } from '../../core/system/paths.ts';
import { type ProcessOptions, runProcess } from '../../core/system/process.ts';
import { runFolderChecks } from '../grade/folder-checks.ts';
import { gradeChecks } from '../grade/grade-checks.ts';
import type { Workspace } from '../store/workspace.ts';
import { createEnvRedactor, prepareTrialFolder } from './prepare-folder.ts';
import { removeAbandonedScratchFolders, type ScratchFolder, withScratchFolder } from './scratch-folder.ts';
import { withTrialIncidents } from './trial-incidents.ts';
import { tryTask } from './try-task.ts';
export type RunnerResult<Result = Trial> = Result | StoppedRun;

/** Runs single attempts. The caller handles storage, queueing and the budget. */
export interface Runner<Spec = TrialSpec, Result = Trial> {
  /** Calls no model. */
  prepare(): Promise<Availability>;
  /** Calls no model. Says why no attempt of this kind could succeed, if so. */
  tryOut?(spec: Spec): Promise<StopReason | null>;
  run(spec: Spec, capUsd: number): Promise<RunnerResult<Result>>;
  /** Call it after the last attempt. */
  cleanUp(): Promise<void>;
}

/** The assertions that can be graded only while a trial's folder is there. */
export function listFolderAssertions({ assertions, task }: TrialSpec): Assertion[] {
  return [...assertions, ...task.assertions].filter(({ when, check }) =>
    [...flattenChecks(when), ...flattenChecks(check)].some(isFolderCheck),
  );
}

/** Also returns a redactor for the secrets in the run's environment. */
export async function runClaude(
  paths: Paths,
  scratch: ScratchFolder,
  launch: HeadlessLaunch & ProcessOptions,
  followUps?: readonly string[],
): Promise<HeadlessRun & { readonly redact: Redact }> {
  const run = await runProcess(paths.claudeProgram, launch.args, { ...launch, onStart: scratch.trackProcess });
  const [stream, result] = [parseHeadlessStream(run.stdout, followUps), readHeadlessResult(run)];
  const { start, tokens } = stream;
  if (start?.session) removeSessionFolder(paths, start.session);
  // A run that was killed reports no cost, so it is estimated from its tokens. A cached token costs a tenth.
  const inputTokens = tokens.input + tokens.cacheWrite + tokens.cacheRead / 10;
  const costUsd =
    result.subtype === null ? estimateUsd(start?.model ?? '', inputTokens, tokens.output) : result.costUsd;
  return { run, stream, result, costUsd, redact: await createEnvRedactor(launch.env) };
}

async function runTrial(
  { paths, now }: Workspace,
  spec: TrialSpec,
  capUsd: number,
  scratch: ScratchFolder,
): Promise<RunnerResult> {
  const folder = await prepareTrialFolder(paths, spec, scratch.path);
  if ('stop' in folder) return { ...folder, costUsd: 0 };
  const launch = prepareTrialLaunch(paths, spec, scratch.path, capUsd);
  const env = { ...withoutGitLocationVars(launch.env), ...folder.places };
  const { timeoutMs } = spec;
  // Loaded before the clock starts, so that it does not count towards the trial's duration.
  await loadRedactor();
  const at = now();
  const ended = await runClaude(paths, scratch, { ...launch, env, cwd: folder.path, timeoutMs }, spec.task.followUps);
  const { stream, costUsd, redact } = ended;
  const ending = redactStrings(classifyTrialEnding(spec, ended), redact);
  if ('stop' in ending) return ending;

  const execution: Execution = {
    id: `trial-${randomUUID()}`,
    at,
    request: redact(spec.task.prompt),
    steps: redactStrings(stream.steps, redact),
    model: stream.start?.model ?? null,
    tokens: stream.tokens,
    ownTokens: stream.tokens,
    durationMs: now() - at,
    ended: ending.failure === null ? 'completed' : 'error',
    next: null,
    branch: spec.checkout?.branch ?? null,
  };
  const assertions = ending.failure === null ? listFolderAssertions(spec) : [];
  const graded = gradeChecks(
    assertions,
    [withTrialIncidents(execution, spec.contender, assertions)],
    await runFolderChecks(assertions, { ...folder, timeoutMs }),
  ).flat();
  if (graded.length > 0 && scratch.interrupted()) return { stop: INTERRUPTED_STOP, costUsd };
  const folderGrades = redactStrings(graded, redact);
  const denied = stream.denied.map((call) => redact(restoreSkillFolder(call, trialSkillFolder(scratch.path))));
  return { ...ending, execution, folderGrades, denied, costUsd };
}

/** Gives each attempt its own scratch folder, and afterwards removes Claude Code's records of them. */
export function createHeadlessRunner<Spec, Result>(
  paths: Paths,
  runInScratch: (spec: Spec, capUsd: number, scratch: ScratchFolder) => Promise<RunnerResult<Result>>,
): Runner<Spec, Result> {
  let used = false;
  return {
    async prepare() {
      removeAbandonedScratchFolders(paths);
      return checkClaudeAvailability(paths);
    },
    run: (spec, capUsd) =>
      withScratchFolder(paths, async (scratch) => {
        used = true;
        try {
          return await runInScratch(spec, capUsd, scratch);
        } catch (error) {
          if (scratch.interrupted()) return { stop: INTERRUPTED_STOP, costUsd: 0 };
          throw error;
        }
      }),
    async cleanUp() {
      if (used) await removeTrialUsageCounts(paths);
    },
  };
}

/** Runs the real `claude -p`, each time in a worktree of its own. */
export function createClaudeRunner(workspace: Workspace): Runner {
  const { paths } = workspace;
  const runner = createHeadlessRunner<TrialSpec, Trial>(paths, (...given) => runTrial(workspace, ...given));
  return { ...runner, tryOut: (spec) => tryTask(paths, spec) };
}
