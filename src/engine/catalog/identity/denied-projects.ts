import path from 'node:path';
import { UserError } from '../../../core/base/user-error.ts';
import { isAccessDenied } from '../../../core/system/real-folders.ts';
import { looksBuiltIn } from './find-successors.ts';
import type { SkillIdentity, SkillIndex } from './types.ts';

/** The skill's project, if the skill was not found because that may not be read. */
export function findDeniedProject(identity: SkillIdentity): string | undefined {
  const { skill, project } = identity;
  if (skill !== null || project === null || looksBuiltIn(identity)) return undefined;
  return [project, path.join(project, '.claude', 'skills')].some(isAccessDenied) ? project : undefined;
}

/** Leaves out the skills of projects that may not be read, since nothing says that they were removed. */
export function withoutDeniedSkills<Index extends SkillIndex>(index: Index): Index {
  return { ...index, used: index.used.filter((identity) => !findDeniedProject(identity)) };
}

export function listDeniedProjects({ used }: SkillIndex): string[] {
  return [...new Set(used.flatMap((identity) => findDeniedProject(identity) ?? []))];
}

export function describeDeniedProject(project: string): { message: string; remedy: string } {
  const remedy =
    process.platform === 'darwin'
      ? 'macOS keeps scheduled jobs out of Desktop, Documents, Downloads and other disks. Move the project, or keep `skill-health watch` running in a terminal that may read it, or add /bin/sh to Full Disk Access in System Settings, which opens your files to every scheduled shell script.'
      : 'Give your user permission to read it.';
  return { message: `There is no permission to read ${project}, so its skills were left out.`, remedy };
}

/** Call it before saying that a skill is not installed, which would send the user looking for the wrong cause. */
export function requireReadableProject(identity: SkillIdentity): void {
  const project = findDeniedProject(identity);
  if (project === undefined) return;
  throw new UserError(
    `There is no permission to read ${project}, the project of ${identity.name}.`,
    describeDeniedProject(project).remedy,
  );
}
