import path from 'node:path';
import { findGitFolder } from '../../core/system/git-folder.ts';
import { isWithin } from '../../core/system/paths.ts';
import { onFileWritten } from '../../core/system/written-files.ts';
import { displayPath } from '../../core/text/terminal.ts';
import { paths, terminal } from '../environment.ts';

/** With more than this in one folder, the folder is named instead. */
const MAX_NAMED_PER_FOLDER = 3;

const unnamed = new Set<string>();
onFileWritten((file) => unnamed.add(file));

/** Call it with all that is printed. A file that the command has named itself needs no further line. */
export function markFilesNamedIn(text: string): void {
  for (const file of unnamed) {
    const spellings = [file, displayPath(terminal, file), JSON.stringify(file)];
    if (spellings.some((spelling) => text.includes(spelling))) unnamed.delete(file);
  }
}

/** For files that are not the user's, and so not worth naming. */
export function dropUnnamedFiles(): void {
  unnamed.clear();
}

export function listUnnamedFiles(): string[] {
  return [...unnamed];
}

/** A line for each file that was written and not yet named. `quiet` keeps only those that git will see. */
export function describeUnnamedFiles(quiet: boolean): string {
  const files = listUnnamedFiles().filter(
    (file) => !quiet || (!isWithin(paths.state, file) && findGitFolder(file) !== null),
  );
  const lines = files.map((file) => {
    const count = files.filter((other) => path.dirname(other) === path.dirname(file)).length;
    return count > MAX_NAMED_PER_FOLDER
      ? `Wrote ${count} files in ${displayPath(terminal, path.dirname(file))}`
      : `Wrote ${displayPath(terminal, file)}`;
  });
  return [...new Set(lines)].join('\n');
}
