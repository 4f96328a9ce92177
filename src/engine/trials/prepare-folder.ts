import fs from 'node:fs';
import path from 'node:path';
import { writeReferenceFiles } from '../../agents/claude/headless/trial-plugin.ts';
import { DEFAULT_TIMEOUT_MS, INTERRUPTED_STOP, type StopReason, type TrialSpec } from '../../core/domain/trial.ts';
import { loadRedactor, type Redact } from '../../core/redact/redact.ts';
import { withoutGitLocationVars } from '../../core/system/git-env.ts';
import type { Environment, Paths } from '../../core/system/paths.ts';
import { describeExit, type ProcessResult, runShell } from '../../core/system/process.ts';
import { createWorktree } from './checkout.ts';
import { readTaskFiles } from './task-files.ts';

const OUTPUT_LINES = 10;

/** A trial's folder as the model finds it. */
export interface PreparedFolder {
  readonly path: string;
  /** The variables that keep a command inside the scratch folder. */
  readonly places: Environment;
  /** For the task's setup and checks. */
  readonly env: Environment;
}

/** A trial can print its own environment, and a gateway's key may fit no known pattern. */
export async function createEnvRedactor(env: Environment): Promise<Redact> {
  const redact = await loadRedactor();
  const secrets = Object.entries(env).flatMap(([name, value = '']) =>
    /(KEY|TOKEN|SECRET|PASSWORD)$/.test(name) && value.length >= 8 ? [value] : [],
  );
  return (text) => redact(secrets.reduce((clean, secret) => clean.replaceAll(secret, '[REDACTED]'), text));
}

/** The stop for a task's command that failed, with the end of its output. */
export async function stopForCommand(
  run: ProcessResult,
  env: Environment,
  what: string,
  fix: string,
): Promise<StopReason> {
  if (run.ended === 'interrupted') return INTERRUPTED_STOP;
  const redact = await createEnvRedactor(env);
  const lastLines = (text: string): string[] =>
    redact(text)
      .split('\n')
      .filter((line) => line.trim())
      .slice(-OUTPUT_LINES);
  const output = [run.stdout, run.stderr].flatMap(lastLines).map((line) => `  ${line.slice(0, 300)}`);
  const ending = describeExit({ ...run, stdout: '', stderr: '' });
  return { kind: 'task', message: [`${redact(what)} ${ending}.`, ...output, fix].join('\n') };
}

/** Checks out the project, copies the task's files in and runs its setup. */
export async function prepareTrialFolder(
  paths: Paths,
  { task, checkout, timeoutMs }: TrialSpec,
  scratch: string,
): Promise<PreparedFolder | { readonly stop: StopReason }> {
  const cwd = await createWorktree(paths, scratch, checkout);
  const tmp = path.join(scratch, 'tmp');
  const places = { TMPDIR: tmp, TEMP: tmp, TMP: tmp, GIT_CEILING_DIRECTORIES: scratch, PWD: cwd };
  fs.mkdirSync(tmp);
  const env = { ...withoutGitLocationVars(paths.env), ...places, SKILL_HEALTH_OWN_RUN: '1' };
  const files = readTaskFiles(task);
  // A committed link of the same name would lead the copy out of the trial's folder.
  for (const name of (task.files ?? []).map((file) => path.join(cwd, path.basename(file)))) {
    fs.rmSync(name, { recursive: true, force: true });
  }
  writeReferenceFiles(cwd, files);
  if (task.setup) {
    const run = await runShell(task.setup, { cwd, env, timeoutMs: Math.max(timeoutMs, DEFAULT_TIMEOUT_MS) });
    if (run.code !== 0) {
      const fix =
        'Fix its "setup". It runs in a fresh checkout, which has only committed files and the task\'s "files".';
      return { stop: await stopForCommand(run, env, `The setup of the task "${task.id}" (${task.setup})`, fix) };
    }
  }
  return { path: cwd, places, env };
}
