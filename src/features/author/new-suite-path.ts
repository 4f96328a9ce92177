import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../../core/base/user-error.ts';
import type { NamedSkill } from '../../core/domain/skill.ts';
import type { FoundSuite } from '../../core/domain/suite.ts';
import { refuseExisting } from '../../core/system/create-files.ts';
import type { Paths } from '../../core/system/paths.ts';
import { findSuite, newSuitePath } from '../../engine/catalog/find-suite.ts';

export const SUITE_EXISTS_HINT = 'Write the new suite elsewhere with --output FILE, or print it with --print.';

/** The default path for a skill's new suite. Throws if it would replace or hide a suite of the user's. */
function defaultNewSuitePath(paths: Paths, skill: NamedSkill, hint: string): string {
  const { name } = skill;
  const found = findSuite(paths, skill);
  if (found.origin === 'skill' || found.origin === 'state') {
    throw new UserError(`${name} already has a suite, ${found.file}, which was left as it is.`, hint);
  }
  return newSuitePath(paths, skill);
}

/** Where a command writes its new suite: nowhere with --print, else to --output or the skill's default path. */
export async function chooseNewSuitePath(
  paths: Paths,
  { print, output }: { readonly print?: boolean; readonly output?: string },
  findSkill: () => NamedSkill | Promise<NamedSkill>,
  hint: string = SUITE_EXISTS_HINT,
): Promise<string | null> {
  if (print) return null;
  const file = path.resolve(paths.cwd, output || defaultNewSuitePath(paths, await findSkill(), hint));
  refuseExisting(file, SUITE_EXISTS_HINT);
  return file;
}

/** The user's suite that a command would add to: the file of --output, or else the skill's own. Null if there is none. */
export function findSuiteToExtend(paths: Paths, skill: NamedSkill, output?: string): FoundSuite | null {
  if (output && !fs.existsSync(path.resolve(paths.cwd, output))) return null;
  const found = findSuite(paths, skill, output);
  if (found.origin === 'starter' || found.origin === 'general') return null;
  if (found.origin !== 'skill' || skill.editable) return found;
  throw new UserError(`The suite of ${skill.name}, ${found.file}, is not yours to edit.`, SUITE_EXISTS_HINT);
}
