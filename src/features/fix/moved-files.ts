import fs from 'node:fs';
import path from 'node:path';
import type { Skill } from '../../core/domain/skill.ts';
import { tryGit } from '../../core/system/git.ts';
import type { Paths } from '../../core/system/paths.ts';
import { listReferenceFiles } from '../../engine/catalog/reference-files.ts';

/** How many of a project's latest commits with a rename are searched. */
const MAX_COMMITS = 200;

/** `written` may start with the folders above the skill's own files, as in `.claude/skills/ship/run.sh`. */
function findInSkillFolder({ path: file, folder }: Skill, written: string): string | null {
  if (folder === null) return null;
  const parts = written.split('/');
  const start = parts.lastIndexOf(path.basename(folder), -2) + 1;
  if (fs.existsSync(path.join(folder, ...parts.slice(start)))) return null;
  const [only, other] = listReferenceFiles({ file, text: '', wholeFolder: true, trusted: false }).filter(
    (each) => path.posix.basename(each.path) === parts.at(-1),
  );
  return only && !other ? [...parts.slice(0, start), only.path].join('/') : null;
}

function findRenamedInGit(paths: Paths, project: string, written: string): string | null {
  const log = ['log', `-${MAX_COMMITS}`, '--diff-filter=R', '--name-status', '--format=', '--relative', '-M'];
  const renames = (tryGit(paths, project, '-c', 'core.quotePath=false', ...log) ?? '').split('\n').reverse();
  const last = renames
    .map((line) => line.split('\t'))
    .reduce((name, [, from, to]) => (from === name && to) || name, written);
  return last !== written && fs.existsSync(path.join(project, last)) ? last : null;
}

/** Where a missing file is: at the one path in the skill's folder that has its name, or where git saw it renamed to. */
export function findMovedFile(paths: Paths, skill: Skill, written: string): string | null {
  const project = skill.scope === 'project' ? skill.owner : null;
  if (project !== null && fs.existsSync(path.join(project, written))) return null;
  const moved = (project && findRenamedInGit(paths, project, written)) ?? findInSkillFolder(skill, written);
  // Any other path would need quoting in a command.
  return moved && /^[\p{L}\p{N}_./@+-]+$/u.test(moved) ? moved : null;
}
