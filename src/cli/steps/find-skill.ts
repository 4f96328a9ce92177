import type { NamedSkill } from '../../core/domain/skill.ts';
import { toNamedSkill } from '../../engine/catalog/editable.ts';
import { locateSkill } from '../../engine/catalog/locate-skill.ts';
import { isUnpackedCopy } from '../../engine/catalog/skill-archive.ts';
import { openWorkspace } from '../../engine/store/workspace.ts';
import { paths } from '../environment.ts';

/** Finds a skill by name or folder. A folder that the user named counts as editable even if it is not installed. */
export async function findSkillOrFolder(typed: string): Promise<NamedSkill> {
  const { name, file, folder, skill } = await locateSkill(await openWorkspace(paths), typed);
  return skill ? toNamedSkill(name, skill) : { name, folder, editable: !isUnpackedCopy(paths, file) };
}
