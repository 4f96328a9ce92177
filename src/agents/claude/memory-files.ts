import fs from 'node:fs';
import path from 'node:path';
import { tryOr } from '../../core/base/user-error.ts';
import { asComplaintNote, type MemoryNote } from '../../core/domain/correction.ts';
import { listFolderNames } from '../../core/system/list-folder.ts';
import type { Paths } from '../../core/system/paths.ts';
import { readText } from '../../core/system/read-text.ts';
import { splitFrontmatter } from '../../core/text/frontmatter.ts';

/** Claude Code itself warns of a CLAUDE.md of 40 KB. */
const MAX_MEMORY_BYTES = 1024 * 1024;
const MAX_PASSAGE = 2000;

/** Claude Code names a project's folder after its path, with every special character replaced by a hyphen. */
export function autoMemoryFolder(paths: Paths, project: string): string {
  return path.join(paths.transcripts, project.replace(/[^a-zA-Z0-9]/g, '-'), 'memory');
}

/** The auto-memory of every project. */
export function listAutoMemoryFiles({ transcripts }: Paths): string[] {
  return listFolderNames(transcripts).flatMap((project) => {
    const folder = path.join(transcripts, project, 'memory');
    return listFolderNames(folder).flatMap((name) => (/\.md$/i.test(name) ? path.join(folder, name) : []));
  });
}

export function instructionFiles(project: string): string[] {
  return ['CLAUDE.md', 'CLAUDE.local.md', '.claude/CLAUDE.md'].map((name) => path.join(project, name));
}

/** The paragraphs and list items of a memory file that disapprove of something. */
export function readMemories(file: string): MemoryNote[] {
  // A file that is missing, unreadable or far too large has none.
  const read = tryOr(null, () => fs.existsSync(file) && fs.statSync(file).isFile() && readText(file, MAX_MEMORY_BYTES));
  const whole = (read || '').replace(/\r\n?/g, '\n');
  const { head } = splitFrontmatter(whole);
  const feedback = /^\s*type:\s*["']?feedback/im.test(head) || /^feedback/i.test(path.basename(file));
  const passages: { line: number; text: string }[] = [];
  let [open, fenced] = [false, false];
  for (const [index, line] of whole.split('\n').entries()) {
    const isFence = /^\s*(```|~~~)/.test(line);
    if (isFence) fenced = !fenced;
    const last = passages.at(-1);
    if (fenced || isFence || /^\s*(---)?$|^(#+ |(name|type|metadata):)/.test(line)) open = false;
    else if (open && last && !/^\s*([-*+]|\d+[.)]|description:)\s/.test(line)) last.text += ` ${line.trim()}`;
    else {
      passages.push({ line: index + 1, text: line.replace(/^\s*([-*+]|description:)\s+/, '') });
      open = true;
    }
  }
  return passages.flatMap(
    ({ line, text }) => asComplaintNote({ file, line, text: text.slice(0, MAX_PASSAGE), feedback }) ?? [],
  );
}
