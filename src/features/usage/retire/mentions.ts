import path from 'node:path';
import { findProjectFolders } from '../../../agents/claude/project-folders.ts';
import { listCommandFiles } from '../../../agents/claude/skills/skill-files.ts';
import { escapeRegExp } from '../../../core/base/pattern.ts';
import { withoutAssessmentLog } from '../../../core/domain/revision.ts';
import type { Skill } from '../../../core/domain/skill.ts';
import { isWithin, type Paths } from '../../../core/system/paths.ts';
import { readText } from '../../../core/system/read-text.ts';
import type { InstalledSkills } from './installed-skills.ts';

/** A plain word such as "plan" counts only where it is written as a skill's name. */
function buildMentionPattern(name: string): RegExp {
  const word = `${escapeRegExp(name)}(?![\\w-]|:\\w)`;
  if (/[-:_]/.test(name)) return new RegExp(`(?<![\\w:-])${word}`, 'i');
  const forms = [
    `(?<![\\w./~-])/${word}(?![/.]\\w)`,
    `\`${word}\``,
    `(?<![\\w:-])${word}["'*]* skill`,
    `\\bskill[(:/ ]+["'*]*${word}`,
    `\\bskills/${word}`,
    `^skills:(?:.*|(?:\\s+- .*\\r?\\n)*\\s*- ["']?)(?<![\\w:-])${word}`,
  ];
  return new RegExp(forms.join('|'), 'im');
}

function listInstructionFiles(claude: string): string[] {
  const markdown = ['agents', 'rules'].flatMap((folder) => listCommandFiles(path.join(claude, folder), () => {}));
  return [path.join(claude, 'CLAUDE.md'), ...markdown.map((file) => file.path)];
}

function readInstructions(file: string): string {
  try {
    return withoutAssessmentLog(readText(file) ?? '');
  } catch {
    return '';
  }
}

/** The places, as `file:line`, where an agent, a CLAUDE.md, a rule or another skill names one of these skills. */
export function findMentions(paths: Paths, library: InstalledSkills, retired: readonly Skill[]): string[] {
  const isInScope = (folder: string): boolean =>
    retired.some(({ scope, owner }) => scope !== 'project' || isWithin(owner, folder) || isWithin(folder, owner));
  const projects = library.folders
    .flatMap((folder) => [folder, ...findProjectFolders(paths, folder)])
    .filter(isInScope);
  const others = library.skills.filter(
    (skill) =>
      !skill.off &&
      !library.leaving?.has(skill) &&
      !retired.some(({ name }) => name === skill.name) &&
      (skill.scope !== 'project' || isInScope(skill.owner)),
  );
  const files = new Set([
    ...listInstructionFiles(paths.claude),
    ...[...new Set(projects)].flatMap((project) => [
      path.join(project, 'CLAUDE.md'),
      path.join(project, 'CLAUDE.local.md'),
      ...listInstructionFiles(path.join(project, '.claude')),
    ]),
    ...others.map((skill) => skill.path),
  ]);
  const taken = new Set(others.map(({ name }) => name));
  const names = new Set(
    retired.flatMap(({ name, aliases }) => [name, ...aliases.filter((alias) => !taken.has(alias))]),
  );
  const patterns = [...names].map(buildMentionPattern);
  return [...files].flatMap((file) => {
    const text = readInstructions(file);
    const match = patterns.find((pattern) => pattern.test(text))?.exec(text);
    return match ? `${file}:${text.slice(0, match.index + match[0].length).split('\n').length}` : [];
  });
}
