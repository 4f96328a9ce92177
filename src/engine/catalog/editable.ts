import fs from 'node:fs';
import path from 'node:path';
import { isOwnScope, type NamedSkill, type Skill } from '../../core/domain/skill.ts';

/** Also checks the mode, because the access check always passes for root. */
function isWritable(target: string): boolean {
  try {
    fs.accessSync(target, fs.constants.W_OK);
    return (fs.statSync(target).mode & 0o222) !== 0;
  } catch {
    return false;
  }
}

export function canReplaceFile(file: string): boolean {
  if (!fs.existsSync(file)) return isWritable(path.dirname(file));
  return isWritable(file) && isWritable(path.dirname(fs.realpathSync.native(file)));
}

export function isEditable(skill: Skill | null): skill is Skill {
  return skill !== null && isOwnScope(skill.scope) && canReplaceFile(skill.path);
}

export function toNamedSkill(name: string, skill: Skill | null): NamedSkill {
  return { name, folder: skill?.folder ?? null, editable: isEditable(skill) };
}
