import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { claudePayer, headlessObstacle, NOT_LOGGED_IN, readHeadlessResult } from '../../agents/claude/headless.ts';
import { carriedLogin } from '../../agents/claude/login.ts';
import { estimateUsd } from '../../agents/claude/prices.ts';
import { readStream, type Stream } from '../../agents/claude/stream.ts';
import { INTERRUPTED, prepareLaunch, trialEnding } from '../../agents/claude/trial-run.ts';
import { forgetTrialUsage, removeSessionFolder } from '../../agents/claude/trial-traces.ts';
import type { Execution } from '../../core/domain/execution.ts';
import type { Grade } from '../../core/domain/grade.ts';
import { type Assertion, checksIn, isFolderCheck } from '../../core/domain/suite.ts';
import type { Stop, Trial, TrialSpec } from '../../core/domain/trial.ts';
import { loadRedactor, type Redact, redactStrings } from '../../core/redact/redact.ts';
import { withoutGitPlaces } from '../../core/system/git-places.ts';
import type { Environment, Paths } from '../../core/system/paths.ts';
import { runProcess } from '../../core/system/process.ts';
import { gradeChecks } from '../grade/checks.ts';
import { inspectFolder, type TrialFolder } from '../grade/folder-checks.ts';
import type { Workspace } from '../store/workspace.ts';
import { makeWorktree } from './checkout.ts';
import { type Scratch, sweepScratch, withScratch } from './scratch.ts';

export type Attempt<Result = Trial> = Result | { readonly stop: Stop; readonly costUsd: number };

/** Makes one attempt at a time. Storing, queueing and the budget are not its business. */
export interface Runner<Spec = TrialSpec, Result = Trial> {
  /** Who pays, or why it cannot run. Calls no model. */
  prepare(): Promise<{ readonly payer: string } | { readonly obstacle: string }>;
  run(spec: Spec, capUsd: number): Promise<Attempt<Result>>;
  /** After the last attempt. */
  tidy(): Promise<void>;
}

/** The assertions that can be graded only while a trial's folder is there. */
export function folderAssertions({ assertions, task }: TrialSpec): Assertion[] {
  return [...assertions, ...task.assertions].filter(({ when, check }) =>
    [...checksIn(when), ...checksIn(check)].some(isFolderCheck),
  );
}

async function gradeFolder(spec: TrialSpec, execution: Execution, folder: TrialFolder): Promise<Grade[]> {
  const assertions = folderAssertions(spec);
  return gradeChecks(assertions, [execution], await inspectFolder(assertions, folder)).flat();
}

/** A trial can print its own environment, and a gateway's key may fit no known pattern. */
export async function redactorFor(env: Environment): Promise<Redact> {
  const redact = await loadRedactor();
  const secrets = Object.entries(env).flatMap(([name, value = '']) =>
    /(KEY|TOKEN|SECRET|PASSWORD)$/.test(name) && value.length >= 8 ? [value] : [],
  );
  return (text) => redact(secrets.reduce((clean, secret) => clean.replaceAll(secret, '[REDACTED]'), text));
}

/** For a run that was ended before it could report its cost. A cached token costs a tenth. */
export function costOfTokens({ start, tokens }: Stream): number {
  return estimateUsd(start?.model ?? '', tokens.input + tokens.cacheWrite + tokens.cacheRead / 10, tokens.output);
}

async function attempt({ paths, now }: Workspace, spec: TrialSpec, capUsd: number, scratch: Scratch): Promise<Attempt> {
  const cwd = await makeWorktree(paths, scratch.path, spec.checkout);
  const { args, input, env: launchEnv } = prepareLaunch(spec, carriedLogin(paths), scratch.path, capUsd);
  const places = { TMPDIR: path.join(scratch.path, 'tmp'), GIT_CEILING_DIRECTORIES: scratch.path, PWD: cwd };
  fs.mkdirSync(places.TMPDIR);
  const env = { ...withoutGitPlaces(launchEnv), ...places };
  const { timeoutMs } = spec;
  const at = now();
  const run = await runProcess(paths.claudeProgram, args, { cwd, env, input, timeoutMs, onStart: scratch.adopt });
  const durationMs = now() - at;
  const stream = readStream(run.stdout);
  if (stream.start?.session) removeSessionFolder(paths, stream.start.session);
  const result = readHeadlessResult(run);
  const costUsd = result.subtype === null ? costOfTokens(stream) : result.costUsd;
  const redact = await redactorFor(env);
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
  const graded = ending.failure === null ? await gradeFolder(spec, execution, folder) : [];
  if (graded.length > 0 && scratch.interrupted()) return { stop: INTERRUPTED, costUsd };
  return {
    ...ending,
    execution,
    folderGrades: redactStrings(graded, redact),
    denied: stream.denied.map(redact),
    costUsd,
  };
}

/** Gives each attempt a scratch folder of its own, and takes away what Claude Code notes about them. */
export function headlessRunner<Spec, Result>(
  paths: Paths,
  attemptIn: (spec: Spec, capUsd: number, scratch: Scratch) => Promise<Attempt<Result>>,
): Runner<Spec, Result> {
  let used = false;
  return {
    async prepare() {
      sweepScratch(paths);
      const obstacle = await headlessObstacle(paths);
      const payer = obstacle === null ? await claudePayer(paths) : null;
      return payer === null ? { obstacle: obstacle ?? NOT_LOGGED_IN } : { payer };
    },
    run: (spec, capUsd) =>
      withScratch(paths, async (scratch) => {
        used = true;
        try {
          return await attemptIn(spec, capUsd, scratch);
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
export function claudeRunner(workspace: Workspace): Runner {
  return headlessRunner<TrialSpec, Trial>(workspace.paths, (...given) => attempt(workspace, ...given));
}
