import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { readHeadlessResult } from '../../agents/claude/headless.ts';
import { carriedLogin } from '../../agents/claude/login.ts';
import { estimateUsd } from '../../agents/claude/prices.ts';
import { readStream, type Stream } from '../../agents/claude/stream.ts';
import { INTERRUPTED, prepareLaunch, trialEnding } from '../../agents/claude/trial-run.ts';
import { forgetTrialUsage, removeSessionFolder } from '../../agents/claude/trial-traces.ts';
import type { Execution } from '../../core/domain/execution.ts';
import { type Assertion, checksIn, isFolderCheck } from '../../core/domain/suite.ts';
import type { Stop, Trial, TrialSpec } from '../../core/domain/trial.ts';
import { loadRedactor, type Redact, redactStrings } from '../../core/redact/redact.ts';
import { withoutGitPlaces } from '../../core/system/git-places.ts';
import type { Environment, Paths } from '../../core/system/paths.ts';
import { runProcess } from '../../core/system/process.ts';
import { gradeChecks } from '../grade/checks.ts';
import { runFolderChecks } from '../grade/folder-checks.ts';
import { type Availability, checkClaudeAvailability } from '../llm/model.ts';
import type { Workspace } from '../store/workspace.ts';
import { createWorktree } from './checkout.ts';
import { removeAbandonedScratchFolders, type ScratchFolder, withScratchFolder } from './scratch.ts';

export type RunnerResult<Result = Trial> = Result | { readonly stop: Stop; readonly costUsd: number };

/** Runs single attempts. The caller handles storage, queueing and the budget. */
export interface Runner<Spec = TrialSpec, Result = Trial> {
  /** Calls no model. */
  prepare(): Promise<Availability>;
  run(spec: Spec, capUsd: number): Promise<RunnerResult<Result>>;
  /** Call it after the last attempt. */
  tidy(): Promise<void>;
}

/** The assertions that can be graded only while a trial's folder is there. */
export function listFolderAssertions({ assertions, task }: TrialSpec): Assertion[] {
  return [...assertions, ...task.assertions].filter(({ when, check }) =>
    [...checksIn(when), ...checksIn(check)].some(isFolderCheck),
  );
}

/** A trial can print its own environment, and a gateway's key may fit no known pattern. */
export async function createEnvRedactor(env: Environment): Promise<Redact> {
  const redact = await loadRedactor();
  const secrets = Object.entries(env).flatMap(([name, value = '']) =>
    /(KEY|TOKEN|SECRET|PASSWORD)$/.test(name) && value.length >= 8 ? [value] : [],
  );
  return (text) => redact(secrets.reduce((clean, secret) => clean.replaceAll(secret, '[REDACTED]'), text));
}

/** The cost of a run that was killed before it could report one. A cached token costs a tenth. */
export function estimateStreamCost({ start, tokens }: Stream): number {
  return estimateUsd(start?.model ?? '', tokens.input + tokens.cacheWrite + tokens.cacheRead / 10, tokens.output);
}

async function runTrial(
  { paths, now }: Workspace,
  spec: TrialSpec,
  capUsd: number,
  scratch: ScratchFolder,
): Promise<RunnerResult> {
  const cwd = await createWorktree(paths, scratch.path, spec.checkout);
  const { args, input, env: launchEnv } = prepareLaunch(spec, carriedLogin(paths), scratch.path, capUsd);
  const places = { TMPDIR: path.join(scratch.path, 'tmp'), GIT_CEILING_DIRECTORIES: scratch.path, PWD: cwd };
  fs.mkdirSync(places.TMPDIR);
  const env = { ...withoutGitPlaces(launchEnv), ...places };
  const { timeoutMs } = spec;
  const at = now();
  const run = await runProcess(paths.claudeProgram, args, {
    cwd,
    env,
    input,
    timeoutMs,
    onStart: scratch.trackProcess,
  });
  const durationMs = now() - at;
  const stream = readStream(run.stdout);
  if (stream.start?.session) removeSessionFolder(paths, stream.start.session);
  const result = readHeadlessResult(run);
  const costUsd = result.subtype === null ? estimateStreamCost(stream) : result.costUsd;
  const redact = await createEnvRedactor(env);
  const ending = redactStrings(trialEnding(spec, run, stream, result), redact);
  if ('stop' in ending) return { ...ending, costUsd };

  const execution: Execution = {
    id: `trial-${randomUUID()}`,
    at,
    request: redact(spec.task.prompt),
    steps: redactStrings(stream.steps, redact),
    model: stream.start?.model ?? null,
    tokens: stream.tokens,
    ownTokens: stream.tokens,
    durationMs,
    ended: ending.failure === null ? 'completed' : 'error',
    next: null,
    branch: spec.checkout?.branch ?? null,
  };
  const folder = { path: cwd, env: { ...withoutGitPlaces(paths.env), ...places }, timeoutMs };
  const assertions = ending.failure === null ? listFolderAssertions(spec) : [];
  const graded = gradeChecks(assertions, [execution], await runFolderChecks(assertions, folder)).flat();
  if (graded.length > 0 && scratch.interrupted()) return { stop: INTERRUPTED, costUsd };
  const folderGrades = redactStrings(graded, redact);
  return { ...ending, execution, folderGrades, denied: stream.denied.map(redact), costUsd };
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
          if (scratch.interrupted()) return { stop: INTERRUPTED, costUsd: 0 };
          throw error;
        }
      }),
    async tidy() {
      if (used) await forgetTrialUsage(paths);
    },
  };
}

/** Runs the real `claude -p`, each time in a worktree of its own. */
export function createClaudeRunner(workspace: Workspace): Runner {
  return createHeadlessRunner<TrialSpec, Trial>(workspace.paths, (...given) => runTrial(workspace, ...given));
}
