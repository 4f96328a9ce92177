import path from 'node:path';
import { isAccessDenied } from '../../../core/system/real-folders.ts';
import { looksBuiltIn } from './find-successors.ts';
import type { SkillIdentity, SkillIndex } from './types.ts';

/** Skills that were not found because their project may not be read. Nothing says that they were removed. */
export function listDeniedSkills({ used }: SkillIndex): (SkillIdentity & { readonly project: string })[] {
  return used.flatMap((identity) => {
    const { skill, project } = identity;
    if (skill !== null || project === null || looksBuiltIn(identity)) return [];
    const isDenied = [project, path.join(project, '.claude', 'skills')].some(isAccessDenied);
    return isDenied ? { ...identity, project } : [];
  });
}

export function listDeniedProjects(index: SkillIndex): string[] {
  return [...new Set(listDeniedSkills(index).map(({ project }) => project))];
}

export function describeDeniedProject(project: string): { message: string; remedy: string } {
  const remedy =
    process.platform === 'darwin'
      ? 'macOS keeps scheduled jobs out of Desktop, Documents, Downloads and other disks. Move the project, or keep `skill-health watch` running in a terminal that may read it, or add /bin/sh to Full Disk Access in System Settings, which opens your files to every scheduled shell script.'
      : 'Give your user permission to read it.';
  return { message: `There is no permission to read ${project}, so its skills were left out.`, remedy };
}
