import fs from 'node:fs';
import path from 'node:path';
import { escapeRegExp } from '../../core/base/pattern.ts';
import type { Check } from '../../core/domain/suite.ts';
import type { StopReason, TrialSpec } from '../../core/domain/trial.ts';
import { listFolderNames } from '../../core/system/list-folder.ts';
import type { Paths } from '../../core/system/paths.ts';
import { runShell } from '../../core/system/process.ts';
import { readText } from '../../core/system/read-text.ts';
import { prepareTrialFolder, stopForCommand } from './prepare-folder.ts';
import { withScratchFolder } from './scratch-folder.ts';

/** How shells say that a program is not installed. A name with a slash may be a script that the task is to write. */
const MISSING_PROGRAM = [
  /^\S*(?:sh|env): (?:line \d+: |\d+: )?[‘']?((?:\S*(?:node_modules|venv)\/\S+?)|[\w.+-]+)[’']?: (?:(?:command )?not found|No such file)/m,
  /^'([\w.+-]+)' is not recognized as an internal or external command/m,
  /The term '([\w.+-]+)' is not recognized as/,
];
const MISSING_MODULE = [
  /Cannot find (?:module|package) ['"][^'"]*node_modules\/((?:@[\w.-]+\/)?[\w.-]+)/g,
  /Cannot find (?:module|package) ['"]((?:@[\w.-]+\/)?\w[\w.-]*)/g,
  /No module named '?(\w+)/g,
  /(?:cannot load such file -- |Could not find (?:gem ')?)(\w[\w-]*?)(?:-\d|[^\w-]|$)/g,
];
const MANIFEST = /^(package\.json|requirements.*\.txt|pyproject\.toml|setup\.cfg|Pipfile|Gemfile)$/;
/** A trial that may run one of these can install what is missing. */
const INSTALL_COMMAND = /^(npm|pnpm|yarn|bun|pip3?|uv|poetry|bundle)( (i|ci|add|sync)\b.*)?$|\binstall\b/;

/** The commands that must succeed for the check to hold. */
function listRequiredCommands(check: Check | null): string[] {
  if (check === null) return [];
  if ('all' in check) return check.all.flatMap(listRequiredCommands);
  return 'run' in check ? [check.run] : [];
}

/** Tells a dependency from a module that the task is to write: it is declared, or installed in the user's own copy. */
function isDependency(name: string, folders: readonly string[]): boolean {
  const declared = new RegExp(
    `^(?!\\s*"?name\\b)(?:.*["'\\s])?${escapeRegExp(name).replaceAll('_', '[_-]')}(?![\\w./-])`,
    'im',
  );
  return folders.some(
    (folder) =>
      fs.existsSync(path.join(folder, 'node_modules', name)) ||
      listFolderNames(folder).some(
        (file) => MANIFEST.test(file) && declared.test(readText(path.join(folder, file)) ?? ''),
      ),
  );
}

/** The program or package that a failed command lacks. `folders` are where the project declares its dependencies. */
export function findMissingDependency(output: string, folders: readonly string[]): string | undefined {
  const programs = MISSING_PROGRAM.flatMap((pattern) => pattern.exec(output)?.[1] ?? []);
  const modules = MISSING_MODULE.flatMap((pattern) => [...output.matchAll(pattern)].map(([, name = '']) => name));
  return programs[0] ?? [...new Set(modules)].find((name) => isDependency(name, folders));
}

/**
 * Runs a task's setup and `run` checks with no model, and says why nobody could pass, if so. A check that merely fails
 * is expected to, since the work is not done yet.
 */
export async function tryTask(paths: Paths, spec: TrialSpec): Promise<StopReason | null> {
  const { task, checkout, timeoutMs } = spec;
  const canInstall = task.commands.some((command) => INSTALL_COMMAND.test(command));
  const commands = canInstall
    ? []
    : task.assertions.flatMap(({ when, check }) => (when ? [] : listRequiredCommands(check)));
  if (!task.setup && commands.length === 0) return null;
  return withScratchFolder(paths, async (scratch) => {
    const folder = await prepareTrialFolder(paths, spec, scratch.path);
    if ('stop' in folder) return folder.stop;
    const { path: cwd, env } = folder;
    const projects = checkout ? [cwd, checkout.root, path.join(checkout.root, checkout.prefix)] : [cwd];
    for (const command of new Set(commands)) {
      const run = await runShell(command, { cwd, env, timeoutMs });
      const missing = run.code !== 0 && findMissingDependency(`${run.stdout}\n${run.stderr}`, projects);
      if (!missing && run.ended !== 'interrupted') continue;
      const what = `No trial could pass the task "${task.id}", because ${missing} is missing: its check (${command})`;
      const fix =
        'A trial has only committed files. Install what it needs with the task\'s "setup", such as "setup: npm ci".';
      return stopForCommand(run, env, what, fix);
    }
    return null;
  });
}
