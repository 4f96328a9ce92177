import fs from 'node:fs';
import { tryOr } from '../../core/base/user-error.ts';
import { readText } from '../../core/system/read-text.ts';

export { listFolderNames as namesIn } from '../../core/system/list-folder.ts';

/** Folders that tools generate, which are never searched. */
export const TOOL_FOLDERS = /^(\.git|node_modules|__pycache__|\.?venv)$/;
/** A larger file beside a skill is data. */
const MAX_SIDE_FILE = 512 * 1024;

/** Follows links. Null for a missing path, or a link that is broken or loops. */
export function getPathKind(place: string): 'file' | 'folder' | null {
  const stats = tryOr(null, () => fs.statSync(place));
  if (stats?.isDirectory()) return 'folder';
  return stats?.isFile() ? 'file' : null;
}

/** The text of a file beside a skill. Null for one that is large, binary or unreadable. */
export function readSideFile(file: string): string | null {
  const text = getPathKind(file) === 'file' ? tryOr(null, () => readText(file, MAX_SIDE_FILE)) : null;
  return text === null || text.includes('\0') ? null : text.replaceAll('\r\n', '\n');
}
