import fs from 'node:fs';
import path from 'node:path';
import { codeOf, messageOf } from '../../../core/base/user-error.ts';
import type { SkillFile } from '../../agent.ts';
import type { Complain } from '../settings/json-file.ts';
import { type Plugin, pluginInFolder } from './plugins.ts';
import { realPathOf } from '../project-folders.ts';

function listFolder(folder: string, complain: Complain): string[] {
  try {
    return fs.existsSync(folder) ? fs.readdirSync(folder).sort() : [];
  } catch (error) {
    if (codeOf(error) !== 'ENOTDIR') complain(`Cannot list ${folder}: ${messageOf(error)}`);
    return [];
  }
}

function findSkillFile(folder: string, name: string): SkillFile | null {
  const file = path.join(folder, 'SKILL.md');
  return fs.existsSync(file) ? { name, kind: 'skill', path: file, folder } : null;
}

function explainSkipped(folder: string, complain: Complain): void {
  const misspelt = listFolder(folder, complain).find((name) => /^skill\.md$/i.test(name));
  if (!fs.existsSync(folder)) complain(`${folder} is a link that leads nowhere. Fix or remove it.`);
  else if (misspelt === 'SKILL.md') {
    complain(`${path.join(folder, misspelt)} is a link that leads nowhere, or you may not open its folder. Fix it.`);
  } else if (misspelt) complain(`Claude Code does not load ${path.join(folder, misspelt)}. Rename it to SKILL.md.`);
}

/** The skills in a `skills` folder. Claude Code looks exactly one level down. */
export function skillsIn(root: string, complain: Complain): SkillFile[] {
  return listFolder(root, complain).flatMap((name) => {
    const skill = findSkillFile(path.join(root, name), name);
    if (!skill) explainSkipped(path.join(root, name), complain);
    return skill ?? [];
  });
}

export function listFolderPlugins(root: string, complain: Complain): Plugin[] {
  return listFolder(root, complain).flatMap((name) => pluginInFolder(path.join(root, name), complain) ?? []);
}

/** The legacy commands in a `commands` folder, at any depth. A folder with a SKILL.md there is one skill. */
export function commandsIn(root: string, complain: Complain, visited: Set<string> = new Set()): SkillFile[] {
  const real = realPathOf(root);
  if (real === null || visited.has(real)) return [];
  visited.add(real);
  return listFolder(root, complain).flatMap((name): SkillFile | SkillFile[] => {
    const place = path.join(root, name);
    if (name.endsWith('.md')) return { name: name.slice(0, -3), kind: 'command', path: place, folder: null };
    return (
      findSkillFile(place, name) ??
      commandsIn(place, complain, visited).map((inner) => ({ ...inner, name: `${name}:${inner.name}` }))
    );
  });
}

export function filesOfPlugin(plugin: Plugin, complain: Complain): SkillFile[] {
  const skills = plugin.skillPaths.flatMap((place) => {
    const single = findSkillFile(place, place === plugin.root ? plugin.prefix : path.basename(place));
    return single ? { ...single, namedByTitle: true } : skillsIn(place, complain);
  });
  const commands = plugin.commandPaths.flatMap((place): SkillFile | SkillFile[] =>
    place.endsWith('.md')
      ? { name: path.basename(place, '.md'), kind: 'command', path: place, folder: null }
      : commandsIn(place, complain),
  );
  return [...skills, ...commands].map((file) => ({ ...file, name: `${plugin.prefix}:${file.name}` }));
}
