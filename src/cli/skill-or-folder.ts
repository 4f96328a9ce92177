import type { NamedSkill } from '../core/domain/skill.ts';
import { namedSkill } from '../engine/catalog/editable.ts';
import { locateSkill } from '../engine/catalog/locate-skill.ts';
import { openWorkspace } from '../engine/store/workspace.ts';
import { paths } from './environment.ts';

/** A folder that is not installed, and that the user named, is theirs to write in. */
export async function skillOrFolder(typed: string): Promise<NamedSkill> {
  const { name, folder, skill } = await locateSkill(await openWorkspace(paths), typed);
  return skill ? namedSkill(name, skill) : { name, folder, editable: true };
}
