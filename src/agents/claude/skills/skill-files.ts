import fs from 'node:fs';
import path from 'node:path';
import { errorCode, errorMessage } from '../../../core/base/user-error.ts';
import { tryRealPath } from '../../../core/system/real-folders.ts';
import type { SkillFile } from '../../agent.ts';
import type { ReportProblem } from '../settings/json-file.ts';

function listFolder(folder: string, complain: ReportProblem): string[] {
  try {
    return fs.existsSync(folder) ? fs.readdirSync(folder).sort() : [];
  } catch (error) {
    if (errorCode(error) !== 'ENOTDIR') complain(`Cannot list ${folder}: ${errorMessage(error)}`);
    return [];
  }
}

export function findSkillFile(folder: string, name: string): SkillFile | null {
  const file = path.join(folder, 'SKILL.md');
  return fs.existsSync(file) ? { name, kind: 'skill', path: file, folder } : null;
}

function explainSkipped(folder: string, complain: ReportProblem): void {
  const misspelt = listFolder(folder, complain).find((name) => /^skill\.md$/i.test(name));
  if (!fs.existsSync(folder)) complain(`${folder} is a link that leads nowhere. Fix or remove it.`);
  else if (misspelt === 'SKILL.md') {
    complain(`${path.join(folder, misspelt)} is a link that leads nowhere, or you may not open its folder. Fix it.`);
  } else if (misspelt) complain(`Claude Code does not load ${path.join(folder, misspelt)}. Rename it to SKILL.md.`);
}

/** The skills in a `skills` folder. Claude Code looks exactly one level down, and keeps the name `synced` for itself. */
export function listSkillFiles(root: string, complain: ReportProblem): SkillFile[] {
  return listFolder(root, complain).flatMap((name) => {
    if (name.toLowerCase() === 'synced') return [];
    const skill = findSkillFile(path.join(root, name), name);
    if (!skill) explainSkipped(path.join(root, name), complain);
    return skill ?? [];
  });
}

/** The legacy commands in a `commands` folder, at any depth. A folder with a SKILL.md there is one skill. */
export function listCommandFiles(root: string, complain: ReportProblem, visited: Set<string> = new Set()): SkillFile[] {
  const real = tryRealPath(root);
  if (real === null || visited.has(real)) return [];
  visited.add(real);
  return listFolder(root, complain).flatMap((name): SkillFile | SkillFile[] => {
    const place = path.join(root, name);
    if (name.endsWith('.md')) return { name: name.slice(0, -3), kind: 'command', path: place, folder: null };
    return (
      findSkillFile(place, name) ??
      listCommandFiles(place, complain, visited).map((inner) => ({ ...inner, name: `${name}:${inner.name}` }))
    );
  });
}
