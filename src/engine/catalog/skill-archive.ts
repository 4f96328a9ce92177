import fs from 'node:fs';
import path from 'node:path';
import { unzipSync } from 'fflate';
import { digest } from '../../core/base/digest.ts';
import { errorMessage, UserError } from '../../core/base/user-error.ts';
import { isWithin, type Paths } from '../../core/system/paths.ts';
import { findUnpackedFolder, removeUnusedCopies } from '../store/stored-text/unpacked-copies.ts';

/** The same as for `pack`. */
const MAX_BYTES = 100 * 1024 * 1024;
const MAX_FILES = 10_000;
const HINT = 'A .skill archive is a zip of one folder with a SKILL.md. Download or pack it again.';

/** Whether a file is part of our copy of an archive, so that changing it would change nothing of the user's. */
export function isUnpackedCopy(paths: Paths, file: string): boolean {
  return (
    fs.existsSync(findUnpackedFolder(paths.state)) &&
    isWithin(fs.realpathSync(findUnpackedFolder(paths.state)), fs.realpathSync(file))
  );
}

function readEntries(archive: string, data: Buffer): [string, Uint8Array][] {
  let [files, bytes] = [0, 0];
  const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
    if (/^[/\\]|^\w:|(^|[/\\])\.\.([/\\]|$)|\0/.test(name)) throw new Error(`${name} would lie outside its folder`);
    bytes += originalSize;
    if (++files > MAX_FILES || bytes > MAX_BYTES)
      throw new Error(`it holds over ${MAX_FILES} files or ${MAX_BYTES / 2 ** 20} MB`);
    return !/[/\\]$|^__MACOSX\//.test(name);
  };
  try {
    return Object.entries(unzipSync(data, { filter })).map(([name, content]) => [name.replaceAll('\\', '/'), content]);
  } catch (error) {
    throw new UserError(`${archive} cannot be unpacked: ${errorMessage(error)}.`, HINT);
  }
}

/**
 * For a `.skill` archive, the skill's folder in an unpacked copy. Any other path is returned as it is. The copy's path
 * depends only on the archive, so that a stopped command can be resumed.
 */
export function unpackIfArchive(paths: Paths, place: string): string {
  if (!/\.skill$/i.test(place) || !fs.statSync(place, { throwIfNoEntry: false })?.isFile()) return place;
  const data = fs.readFileSync(place);
  const entries = readEntries(place, data);
  const tops = entries.flatMap(([name]) => /^(.*\/)?skill\.md$/i.exec(name)?.slice(1, 2) ?? []).map((top) => top ?? '');
  const [top] = tops.sort((a, b) => a.length - b.length);
  if (top === undefined) throw new UserError(`${place} holds no SKILL.md.`, HINT);
  if (tops.some((other) => !other.startsWith(top))) throw new UserError(`${place} holds several skills.`, HINT);
  const name = /[^/]*[^./][^/]*(?=\/$)/.exec(top)?.[0] ?? path.parse(place).name;
  const copy = path.join(findUnpackedFolder(paths.state), digest(name, data));
  removeUnusedCopies(paths.state);
  if (!fs.existsSync(copy)) {
    fs.mkdirSync(findUnpackedFolder(paths.state), { recursive: true, mode: 0o700 });
    const partial = fs.mkdtempSync(`${copy}-`);
    try {
      for (const [file, content] of entries.filter(([file]) => file.startsWith(top))) {
        const target = path.join(partial, name, file.slice(top.length));
        fs.mkdirSync(path.dirname(target), { recursive: true });
        // The zip library does not report modes, so a script is known by its first line.
        fs.writeFileSync(target, content, {
          mode: Buffer.from(content.subarray(0, 2)).toString() === '#!' ? 0o755 : 0o644,
        });
      }
      fs.renameSync(partial, copy);
    } catch (error) {
      fs.rmSync(partial, { recursive: true, force: true });
      // Another process may have unpacked it meanwhile.
      if (!fs.existsSync(copy)) throw new UserError(`${place} cannot be unpacked: ${errorMessage(error)}.`, HINT);
    }
  }
  fs.utimesSync(copy, new Date(), new Date());
  return path.join(copy, name);
}
