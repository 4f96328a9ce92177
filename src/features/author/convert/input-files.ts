import fs from 'node:fs';
import path from 'node:path';
import type { Suite, Task } from '../../../core/domain/suite.ts';
import type { ReportLoss } from './conversion.ts';

/** Looks for each listed file below the first of `folders` that has it. Returns the prompt and files of its task. */
export function carryInputFiles(
  { id, prompt }: Pick<Task, 'id' | 'prompt'>,
  listed: readonly unknown[],
  folders: readonly string[],
  lose: ReportLoss,
): Pick<Task, 'prompt' | 'files'> {
  const files: string[] = [];
  let reworded = prompt;
  for (const written of listed) {
    const places =
      typeof written === 'string' && written.trim()
        ? folders.map((folder) => path.resolve(folder, written.replaceAll('\\', '/')))
        : [];
    const file = places.find(fs.existsSync);
    if (file === undefined) lose(`The input file ${JSON.stringify(written)} was not found. Add it under "files"`, id);
    else if (files.some((other) => other !== file && path.basename(other) === path.basename(file))) {
      lose(`The input file ${written} has the name of another. List their folder under "files"`, id);
    } else {
      files.push(file);
      reworded = reworded.replaceAll(`${written}`, () => path.basename(file));
    }
  }
  if (reworded !== prompt) lose('Input files are copied by name, so the prompt names them without their folder', id);
  return { prompt: reworded, ...(files.length > 0 && { files }) };
}

/** Names the tasks' files from the folder that the suite is written to. */
export function withFilesFrom(folder: string, suite: Suite): Suite {
  const relative = (file: string): string => path.relative(folder, file).replaceAll(path.sep, '/') || '.';
  return { ...suite, tasks: suite.tasks.map((task) => ({ ...task, files: task.files?.map(relative) })) };
}
