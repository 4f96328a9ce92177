import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../../core/base/user-error.ts';
import type { Task } from '../../core/domain/suite.ts';
import type { ReferenceFile } from '../../core/domain/trial.ts';

const MAX_FILES = 2000;
const MAX_BYTES = 50 * 1024 * 1024;

/** Each task's files are read once, so that all its trials get the same ones even if they are edited meanwhile. */
const filesByTask = new WeakMap<Task, ReferenceFile[]>();

/** A task's input files, each with its path in the trial's folder. */
export function readTaskFiles(task: Task): ReferenceFile[] {
  const known = filesByTask.get(task);
  if (known) return known;
  const files: ReferenceFile[] = [];
  const fail = (cause: string, hint: string): UserError => new UserError(`The task "${task.id}" ${cause}.`, hint);
  let bytes = 0;
  const add = (source: string, name: string): void => {
    const stats = fs.statSync(source, { throwIfNoEntry: false });
    if (stats?.isDirectory()) {
      for (const inner of fs.readdirSync(source).sort()) add(path.join(source, inner), `${name}/${inner}`);
      return;
    }
    if (!stats?.isFile())
      throw fail(`needs ${source}, which is missing`, `Paths in "files" start from the suite's folder.`);
    bytes += stats.size;
    if (files.length >= MAX_FILES || bytes > MAX_BYTES) {
      throw fail(`has more than ${MAX_FILES} files or ${MAX_BYTES / 2 ** 20} MB`, 'Copy large inputs with "setup".');
    }
    files.push({ path: name, base64: fs.readFileSync(source, 'base64'), executable: (stats.mode & 0o100) !== 0 });
  };
  const names = new Set<string>();
  for (const source of new Set(task.files)) {
    const name = path.basename(source);
    if (names.has(name))
      throw fail(`has two files named ${name}`, 'They are copied by name. List their folder instead.');
    names.add(name);
    add(source, name);
  }
  filesByTask.set(task, files);
  return files;
}
