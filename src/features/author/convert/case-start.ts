import path from 'node:path';
import { quoteForPosix } from '../../../core/base/strings.ts';
import type { Task } from '../../../core/domain/suite.ts';
import type { Checkout } from '../../../core/domain/trial.ts';
import type { NewFile } from '../../../core/system/create-files.ts';
import { isWithin } from '../../../core/system/paths.ts';
import { tryRealPath } from '../../../core/system/real-folders.ts';
import { listSparsePatterns } from '../../../engine/trials/checkout.ts';
import { readTaskFiles } from '../../../engine/trials/task-files.ts';
import { listPathsToHide } from '../../battle/trial-schedule.ts';

export const SCAFFOLD_FILE = 'scaffold.sh';

/** What exported cases need in order to start as a trial does. */
export interface ExportContext {
  /** The name that loads the skill after a slash. Null if it cannot be typed. */
  readonly command: string | null;
  readonly skillFolder: string | null;
  /** The project that trials start from. */
  readonly checkout: Checkout | null;
}

/** Copies of a task's input files, below `folder`. */
export function copyTaskFiles(task: Task, folder: string): NewFile[] {
  return readTaskFiles(task).map((file) => ({
    path: `${folder}/${file.path}`,
    data: Buffer.from(file.base64, 'base64'),
  }));
}

function cloneProject(task: Task, { root }: Checkout, skillFolder: string | null, evals: string): string[] {
  const skill = skillFolder && (tryRealPath(skillFolder) ?? skillFolder);
  const cases = path.join(tryRealPath(path.dirname(evals)) ?? path.dirname(evals), path.basename(evals));
  const hidden = [cases, ...(skill ? listPathsToHide(path.join(skill, 'SKILL.md'), root) : [])]
    .filter((place) => isWithin(root, place) && place !== root)
    .map((place) => path.relative(root, place).replaceAll(path.sep, '/'));
  return [
    // Cases that are committed with the project must work in any clone of it.
    `project=${isWithin(root, cases) ? '$(git -C "$here" rev-parse --show-toplevel)' : quoteForPosix(root)}`,
    'git clone --quiet --no-checkout --no-hardlinks "$project" .',
    'git remote remove origin',
    `git sparse-checkout set --no-cone ${listSparsePatterns(hidden).map(quoteForPosix).join(' ')}`,
    `git reset --quiet --hard "$(git -C "$project" rev-parse ${quoteForPosix(`${task.commit ?? 'HEAD'}^{commit}`)})"`,
  ];
}

/** The script that makes a case's empty folder like a trial's, and the files that it copies. Empty if none is needed. */
export function buildScaffold(task: Task, { checkout, skillFolder }: ExportContext, evals: string): NewFile[] {
  const inputs = copyTaskFiles(task, 'files');
  const executables = readTaskFiles(task).flatMap((file) => (file.executable ? quoteForPosix(`./${file.path}`) : []));
  const steps = [
    ...(checkout ? cloneProject(task, checkout, skillFolder, evals) : []),
    ...(inputs.length > 0 ? ['cp -R "$here/files/." .'] : []),
    ...(executables.length > 0 ? [`chmod +x ${executables.join(' ')}`] : []),
    ...(task.setup ? [`sh -c ${quoteForPosix(task.setup)}`] : []),
  ];
  const script = ['#!/bin/sh', 'set -e', 'here=$(cd "$(dirname "$0")" && pwd)', ...steps, ''].join('\n');
  return steps.length === 0 ? [] : [{ path: SCAFFOLD_FILE, data: script }, ...inputs];
}
