import fs from 'node:fs';
import path from 'node:path';
import { compileTextPattern } from '../../core/base/pattern.ts';
import { MINUTE } from '../../core/base/time.ts';
import { errorMessage } from '../../core/base/user-error.ts';
import { type Assertion, type FolderCheck, flattenChecks, isFolderCheck } from '../../core/domain/suite.ts';
import { loadRedactor, type Redact } from '../../core/redact/redact.ts';
import { type Environment, isWithin } from '../../core/system/paths.ts';
import { describeExit, runShell } from '../../core/system/process.ts';
import { readText } from '../../core/system/read-text.ts';
import type { FolderMatcher } from './match-check.ts';
import { type CheckMatch, formatPattern, quoteLineAt } from './match-steps.ts';

const RUN_TIMEOUT_MS = 5 * MINUTE;

/** Where a trial worked, and the environment for `run` checks. */
export interface TrialFolder {
  readonly path: string;
  readonly env: Environment;
  readonly timeoutMs?: number;
}

const toMatch = (holds: boolean, reason: string, quote: string | null = null): CheckMatch => ({ holds, quote, reason });

/** Returns a function, so that the pattern is matched later, under the time limit on patterns. */
function prepareFileCheck(file: string, matches: string | undefined, folder: string, redact: Redact): () => CheckMatch {
  const root = fs.realpathSync(folder);
  const target = path.resolve(root, file);
  if (!isWithin(root, target)) throw new Error(`${file} lies outside the trial's folder.`);
  if (!fs.existsSync(target)) return () => toMatch(false, `${file} does not exist.`);
  if (!isWithin(root, fs.realpathSync(target))) throw new Error(`${file} is a link that leaves the trial's folder.`);
  if (matches === undefined) return () => toMatch(true, `${file} exists.`);
  if (!fs.statSync(target).isFile()) return () => toMatch(false, `${file} is not a plain file.`);
  const text = readText(target) ?? '';
  const redacted = redact(text);
  return () => {
    if (!compileTextPattern(matches).test(text))
      return toMatch(false, `Nothing in ${file} matches ${formatPattern(matches)}.`);
    const offset = redacted.search(compileTextPattern(matches));
    const quote = offset === -1 ? null : quoteLineAt(redacted, offset);
    return toMatch(true, `${file} matches ${formatPattern(matches)}.`, quote);
  };
}

async function runCommandCheck(
  command: string,
  { path: cwd, env, timeoutMs = RUN_TIMEOUT_MS }: TrialFolder,
  redact: Redact,
): Promise<() => CheckMatch> {
  const run = await runShell(command, { cwd, env: { ...env, SKILL_HEALTH_OWN_RUN: '1' }, timeoutMs });
  const reason = `"${command}" ${describeExit({ ...run, stdout: redact(run.stdout), stderr: redact(run.stderr) })}.`;
  // A command that times out counts against the trial. One that could not start or was interrupted does not.
  if (run.ended === 'not-started' || run.ended === 'interrupted') throw new Error(reason);
  return () => toMatch(run.code === 0, reason);
}

/** Reads the files and runs the commands in the suite's order, so that a check can build what a later one reads. */
export async function runFolderChecks(assertions: readonly Assertion[], folder: TrialFolder): Promise<FolderMatcher> {
  const checks = assertions
    .flatMap(({ when, check }) => [...flattenChecks(when), ...flattenChecks(check)])
    .filter(isFolderCheck);
  const redact = await loadRedactor();
  const results = new Map<FolderCheck, (() => CheckMatch) | string>();
  for (const check of checks) {
    try {
      if ('run' in check) results.set(check, await runCommandCheck(check.run, folder, redact));
      else results.set(check, prepareFileCheck(check.file, check.matches, folder.path, redact));
    } catch (error) {
      results.set(check, errorMessage(error));
    }
  }
  return (check) => {
    const result = results.get(check);
    if (typeof result === 'function') return result();
    throw new Error(result);
  };
}
