import fs from 'node:fs';
import path from 'node:path';
import { findGitFolder } from './git-folder.ts';
import { isProcessAlive } from './pid.ts';
import { writeFile } from './write-file.ts';
import { announceWrittenFile } from './written-files.ts';

const DRAFT_PREFIX = '.skill-health-draft-';

function removeAbandonedDrafts(folder: string): void {
  for (const name of fs.readdirSync(folder).filter((each) => each.startsWith(DRAFT_PREFIX))) {
    if (!isProcessAlive(Number.parseInt(name.slice(DRAFT_PREFIX.length), 10)))
      fs.rmSync(path.join(folder, name), { force: true });
  }
}

/** False when `folder` cannot be written to, or is on another disk than the file. */
function tryReplaceFrom(folder: string, file: string, data: string | Buffer): boolean {
  const draft = path.join(folder, `${DRAFT_PREFIX}${process.pid}`);
  try {
    removeAbandonedDrafts(folder);
    const existing = fs.statSync(file, { throwIfNoEntry: false });
    fs.writeFileSync(draft, data, { flush: true, mode: existing?.mode });
    if (existing) {
      fs.chownSync(draft, existing.uid, existing.gid);
      fs.chmodSync(draft, existing.mode);
    }
    fs.renameSync(draft, file);
    return true;
  } catch {
    if (fs.existsSync(draft)) fs.rmSync(draft);
    return false;
  }
}

/**
 * Replaces a file of a skill in one step, like `writeFile`. A process that is killed cannot clear up, so the draft is
 * made where neither git nor Claude Code will see it: in git's own folder, or else above the skill's.
 */
export function writeSkillFile(file: string, data: string | Buffer): void {
  const real = fs.existsSync(file) ? fs.realpathSync(file) : file;
  const places = [findGitFolder(file), path.dirname(path.dirname(real))];
  if (!places.some((folder) => folder !== null && tryReplaceFrom(folder, real, data))) writeFile(file, data);
  announceWrittenFile(file);
}
