import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../../core/base/user-error.ts';
import type { Skill } from '../../core/domain/skill.ts';
import { resolveUserPath } from '../../core/system/paths.ts';
import { tryRealPath } from '../../core/system/real-folders.ts';
import type { Workspace } from '../store/workspace.ts';
import { listSkills } from './catalog.ts';
import { requireReadableProject } from './identity/denied-projects.ts';
import { resolveSkill } from './resolve-skill.ts';
import { unpackIfArchive } from './skill-archive.ts';

const ACCEPTED_FORMS = "Give an installed skill's name, a skill's folder, its SKILL.md, or a .skill archive.";

/** One skill on disk, installed or not. */
export interface LocatedSkill {
  readonly name: string;
  readonly file: string;
  /** Null for a legacy command. */
  readonly folder: string | null;
  /** Null when it is not installed. */
  readonly skill: Skill | null;
}

function toLocatedSkill(skill: Skill): LocatedSkill {
  return { name: skill.name, file: skill.path, folder: skill.folder, skill };
}

/** A bare word means the installed skill, even beside a folder of that name. */
export async function locateSkill(workspace: Workspace, typed: string): Promise<LocatedSkill> {
  const { skills } = await listSkills(workspace, [workspace.paths.cwd]);
  const place = unpackIfArchive(workspace.paths, resolveUserPath(workspace.paths, typed));
  const file = /^skill\.md$/i.test(path.basename(place)) ? place : path.join(place, 'SKILL.md');
  const isPath = fs.existsSync(file) || /.[/\\]|^\.\.?$|\.(md|skill)$/i.test(typed);
  if (isPath && !skills.some(({ name }) => name === typed.replace(/^\//, ''))) {
    const installed = skills.find(({ realPath }) => [file, place].map(tryRealPath).includes(realPath));
    if (installed) return toLocatedSkill(installed);
    if (!fs.existsSync(file)) throw new UserError(`There is no SKILL.md at ${place}.`, ACCEPTED_FORMS);
    return { name: path.basename(path.dirname(file)), file, folder: path.dirname(file), skill: null };
  }
  const found = await resolveSkill(workspace, typed);
  requireReadableProject(found);
  const { name, skill } = found;
  if (!skill) throw new UserError(`${name} is in the history, but is not installed now.`, ACCEPTED_FORMS);
  return toLocatedSkill(skill);
}
