import fs from 'node:fs';
import path from 'node:path';

let root: string | undefined;

/** The path of a file that ships with skill-health, from the source and from the bundle alike. */
export function packageFile(...parts: readonly string[]): string {
  if (root === undefined) {
    root = path.dirname(import.meta.filename);
    while (!fs.existsSync(path.join(root, 'assertions')) && root !== path.dirname(root)) root = path.dirname(root);
  }
  return path.join(root, ...parts);
}
