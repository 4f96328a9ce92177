import path from 'node:path';
import type { SkillFile } from '../../agent.ts';
import type { ReportProblem } from '../settings/json-file.ts';
import { findSkillFile, listCommandFiles, listSkillFiles } from '../skills/skill-files.ts';
import type { Plugin } from './manifest.ts';

/** Claude Code does this to the names of a plugin's skills, but not to its commands'. */
const toPlainName = (name: string): string => name.replace(/[^\w-]/g, '-');

function listSkills({ skillPaths, prefix }: Plugin, complain: ReportProblem): SkillFile[] {
  const nameFromTitle = (title: string): string => `${prefix}:${toPlainName(title)}`;
  return skillPaths
    .flatMap((place): SkillFile | SkillFile[] => {
      const single = findSkillFile(place, path.basename(place));
      return single ? { ...single, nameFromTitle } : listSkillFiles(place, complain);
    })
    .map((file) => ({ ...file, name: toPlainName(file.name), aliases: [`${prefix}:${file.name}`, file.name] }));
}

function listCommands(plugin: Plugin, complain: ReportProblem): SkillFile[] {
  const command = { kind: 'command', folder: null } as const;
  return [
    ...plugin.commandPaths.flatMap((place): SkillFile | SkillFile[] =>
      place.endsWith('.md')
        ? { ...command, name: path.basename(place, '.md'), path: place }
        : listCommandFiles(place, complain),
    ),
    ...plugin.namedCommands.flatMap(({ name, file, content, description }): SkillFile | [] => {
      if (file !== undefined) return { ...command, name, description, path: file };
      if (content === undefined) return [];
      const embedded = { file: plugin.declaredIn, text: content };
      return { ...command, name, description, embedded, path: `${plugin.declaredIn}#${name}` };
    }),
  ];
}

export function listPluginFiles(plugin: Plugin, complain: ReportProblem): SkillFile[] {
  return [...listSkills(plugin, complain), ...listCommands(plugin, complain)].map((file) => ({
    ...file,
    name: `${plugin.prefix}:${file.name}`,
    aliases: [...(file.aliases ?? []), ...plugin.formerNames.map((former) => `${former}:${file.name}`)],
  }));
}
