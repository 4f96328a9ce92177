import fs from 'node:fs';
import path from 'node:path';
import { findGitFolder } from '../../core/system/git-folder.ts';
import type { Paths } from '../../core/system/paths.ts';
import { writePrivateFile } from '../../core/system/write-file.ts';

const IGNORED = ['/*', '!/config.yaml', '!/assertions/', ''].join('\n');

/** People keep ~/.claude in git. What they wrote stays visible there, and the database and reports do not. */
export function hideStateFromGit({ state }: Paths): void {
  const file = path.join(state, '.gitignore');
  // A state folder that is itself the top of a repository was put in git on purpose.
  const isHandled = fs.existsSync(file) || fs.existsSync(path.join(state, '.git'));
  if (!isHandled && findGitFolder(file) !== null) writePrivateFile(file, IGNORED);
}
