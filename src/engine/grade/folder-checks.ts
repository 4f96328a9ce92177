import fs from 'node:fs';
import path from 'node:path';
import { textPattern } from '../../core/base/pattern.ts';
import { MINUTE } from '../../core/base/time.ts';
import { messageOf } from '../../core/base/user-error.ts';
import { type Assertion, checksIn, type FolderCheck, isFolderCheck } from '../../core/domain/suite.ts';
import { loadRedactor, type Redact } from '../../core/redact/redact.ts';
import { type Environment, isWithin } from '../../core/system/paths.ts';
import { describeEnd, runShell } from '../../core/system/process.ts';
import { readText } from '../../core/system/read-text.ts';
import { type FolderMatcher, type Match, quoteAt, shownPattern } from './match.ts';

const RUN_TIMEOUT_MS = 5 * MINUTE;

/** Where a trial worked, and the environment for `run` checks. */
export interface TrialFolder {
  readonly path: string;
  readonly env: Environment;
  readonly timeoutMs?: number;
}

const found = (holds: boolean, reason: string, quote: string | null = null): Match => ({ holds, quote, reason });

/** Patterns are matched later, under the guard against runaway ones. */
function readFile(file: string, matches: string | undefined, folder: string, redact: Redact): () => Match {
  const root = fs.realpathSync(folder);
  const target = path.resolve(root, file);
  if (!isWithin(root, target)) throw new Error(`${file} lies outside the trial's folder.`);
  if (!fs.existsSync(target)) return () => found(false, `${file} does not exist.`);
  if (!isWithin(root, fs.realpathSync(target))) throw new Error(`${file} is a link that leaves the trial's folder.`);
  if (matches === undefined) return () => found(true, `${file} exists.`);
  if (!fs.statSync(target).isFile()) return () => found(false, `${file} is not a plain file.`);
  const text = readText(target) ?? '';
  const redacted = redact(text);
  return () => {
    if (!textPattern(matches).test(text)) return found(false, `Nothing in ${file} matches ${shownPattern(matches)}.`);
    const offset = redacted.search(textPattern(matches));
    return found(true, `${file} matches ${shownPattern(matches)}.`, offset === -1 ? null : quoteAt(redacted, offset));
  };
}

async function runCommand(
  command: string,
  { path: cwd, env, timeoutMs = RUN_TIMEOUT_MS }: TrialFolder,
  redact: Redact,
): Promise<() => Match> {
  const run = await runShell(command, { cwd, env: { ...env, SKILL_HEALTH_OWN_RUN: '1' }, timeoutMs });
  const reason = `"${command}" ${describeEnd({ ...run, stdout: redact(run.stdout), stderr: redact(run.stderr) })}.`;
  // Tests that hang are the trial's doing. A command that never got its chance is not.
  if (run.ended === 'not-started' || run.ended === 'interrupted') throw new Error(reason);
  return () => found(run.code === 0, reason);
}

/** Looks at the files and runs the commands one after another, as written, so that a check can build what a later one reads. */
export async function inspectFolder(assertions: readonly Assertion[], folder: TrialFolder): Promise<FolderMatcher> {
  const checks = assertions.flatMap(({ when, check }) => [...checksIn(when), ...checksIn(check)]).filter(isFolderCheck);
  const redact = await loadRedactor();
  const results = new Map<FolderCheck, (() => Match) | string>();
  for (const check of checks) {
    try {
      results.set(
        check,
        'run' in check
          ? await runCommand(check.run, folder, redact)
          : readFile(check.file, check.matches, folder.path, redact),
      );
    } catch (error) {
      results.set(check, messageOf(error));
    }
  }
  return (check) => {
    const result = results.get(check);
    if (typeof result === 'function') return result();
    throw new Error(result);
  };
}
