import fs from 'node:fs';
import path from 'node:path';
import { digest } from '../../core/base/digest.ts';
import { asRecord, isRecord, parseJson } from '../../core/base/json.ts';
import { formatLocalDate } from '../../core/base/time.ts';
import type { Paths } from '../../core/system/paths.ts';
import { readText } from '../../core/system/read-text.ts';
import { writePrivateFile } from '../../core/system/write-file.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import type { PickProgress } from './pick.ts';

export function pickerFolder({ cwd }: Paths): string {
  return path.join(cwd, '.skill-picker');
}

/** Stored outside the project: it lists trusted downloads, which a cloned repository must not be able to set. */
function progressFile({ state, cwd }: Paths): string {
  return path.join(state, 'picks', `${digest(cwd)}.json`);
}

export function savePickProgress(paths: Paths, progress: PickProgress): PickProgress {
  writePrivateFile(progressFile(paths), JSON.stringify(progress, null, 2));
  return progress;
}

/** The latest pick in this folder. */
export function loadPickProgress(paths: Paths): PickProgress | null {
  const saved = asRecord(parseJson(readText(progressFile(paths)) ?? ''));
  const isWhole = isRecord(saved.problem) && Array.isArray(saved.candidates) && typeof saved.tasksFile === 'string';
  return isWhole ? (saved as unknown as PickProgress) : null;
}

/** A name that no earlier pick has used. */
export function findUnusedTasksPath({ paths, now }: Workspace): string {
  const stem = path.join(pickerFolder(paths), `tasks-${formatLocalDate(now())}`);
  for (let number = 1; ; number++) {
    const file = `${stem}${number > 1 ? `-${number}` : ''}.yaml`;
    if (!fs.existsSync(file)) return file;
  }
}
