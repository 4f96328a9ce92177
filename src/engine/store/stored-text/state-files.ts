import fs from 'node:fs';
import path from 'node:path';

/** Every file in the state folder, by its path from there. Links are not followed, since they may lead to the user's own files. */
export function listStateFiles(state: string, folder: string = ''): string[] {
  return fs.readdirSync(path.join(state, folder), { withFileTypes: true }).flatMap((entry) => {
    const name = folder + entry.name;
    return entry.isDirectory() ? listStateFiles(state, `${name}/`) : entry.isFile() ? [name] : [];
  });
}
