import fs from 'node:fs';
import path from 'node:path';
import { quickHashNumbers, quickHashText } from '../core/base/quick-hash.ts';
import { errorCode, errorMessage } from '../core/base/user-error.ts';

/** A file that history is read from: a transcript, or the hooks' telemetry. */
export interface SourceFile {
  readonly path: string;
  readonly size: number;
  /** A hash of its path, size, time and inode, which changes whenever the file does. */
  readonly mark: number;
}

function computeMark(folderHash: number, name: string, { size, mtimeMs, ino }: fs.Stats): number {
  return quickHashNumbers(size, Math.trunc(mtimeMs), ino, folderHash, quickHashText(name));
}

export function describeSourceFile(file: string, stats: fs.Stats): SourceFile {
  const mark = computeMark(quickHashText(path.dirname(file)), path.basename(file), stats);
  return { path: file, size: stats.size, mark };
}

export interface SourceFileSearch {
  readonly files: SourceFile[];
  /** How many there are, wanted or not. */
  count: number;
  /** The files and folders that could not be read, and were skipped. */
  readonly problems: string[];
}

/** The matching files below a folder, at any depth, whose mark passes `isWanted`. For speed, the others are only counted. */
export function findSourceFiles(
  root: string,
  matches: (name: string) => boolean,
  isWanted: (mark: number) => boolean,
): SourceFileSearch {
  const found: SourceFileSearch = { files: [], count: 0, problems: [] };
  const linked = new Set<string>();
  const skipIfUnreadable = (place: string, read: () => void): void => {
    try {
      read();
    } catch (error) {
      // An agent deletes old transcripts as it runs.
      if (errorCode(error) !== 'ENOENT') found.problems.push(`Cannot read ${place}: ${errorMessage(error)}`);
    }
  };
  const leadsToNewFolder = (link: string): boolean => {
    const target = fs.realpathSync(link);
    const leadsUp = `${fs.realpathSync(path.dirname(link))}${path.sep}`.startsWith(`${target}${path.sep}`);
    return !leadsUp && !linked.has(target) && linked.add(target).size > 0 && fs.statSync(target).isDirectory();
  };
  const walk = (folder: string): void => {
    const folderHash = quickHashText(folder);
    for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
      const { name } = entry;
      const place = folder + path.sep + name;
      skipIfUnreadable(place, () => {
        if (matches(name) && !entry.isDirectory()) {
          const stats = fs.statSync(place);
          const mark = computeMark(folderHash, name, stats);
          found.count++;
          if (isWanted(mark) && stats.isFile()) found.files.push({ path: place, size: stats.size, mark });
        } else if (entry.isDirectory() || (entry.isSymbolicLink() && leadsToNewFolder(place))) walk(place);
      });
    }
  };
  skipIfUnreadable(root, () => walk(root));
  return found;
}
