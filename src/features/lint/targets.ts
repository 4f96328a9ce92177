import fs from 'node:fs';
import path from 'node:path';
import type { SkillScope } from '../../core/domain/skill.ts';
import { tryRealPath } from '../../core/system/real-folders.ts';
import { splitFrontmatter } from '../../core/text/frontmatter.ts';
import { diagnostic, type LintDiagnostic } from './diagnostics.ts';
import { getPathKind, namesIn, readSideFile, TOOL_FOLDERS } from './files.ts';
import type { SkillLocation } from './parsed-skill.ts';

export interface LintTarget extends SkillLocation {
  readonly scope: SkillScope | null;
  /** Problems with its location, found before it is read. */
  readonly known: readonly LintDiagnostic[];
}

const isSkillFile = (name: string): boolean => /^skill\.md$/i.test(name);
const isPlugin = (folder: string): boolean => fs.existsSync(path.join(folder, '.claude-plugin'));

function foldersAbove(place: string): string[] {
  const parent = path.dirname(place);
  return parent === place ? [] : [parent, ...foldersAbove(parent)];
}

/** The nearest folder with a manifest, or that holds the `skills` or `commands` folder, unless that is `.claude`. */
export function findPluginRoot(file: string): string | null {
  const above = foldersAbove(file);
  const declared = above.find((folder) => fs.existsSync(path.join(folder, '.claude-plugin', 'plugin.json')));
  if (declared) return declared;
  const root = above.find(
    (folder, index) => isPlugin(folder) || /^(skills|commands)$/.test(path.basename(above[index - 1] ?? '')),
  );
  return root === undefined || path.basename(root) === '.claude' ? null : root;
}

/** A marketplace's entry can name a plugin's skills at any depth. */
export function mayBeListedByMarketplace(plugin: string): boolean {
  return [plugin, ...foldersAbove(plugin)].some((folder) =>
    /"skills"\s*:/.test(readSideFile(path.join(folder, '.claude-plugin', 'marketplace.json')) ?? ''),
  );
}

function markNotLoaded(target: LintTarget, message: string, fix: string): LintTarget {
  return { ...target, known: [...target.known, diagnostic('error', 'not-loaded', 1, message, fix)] };
}

export function createFolderTarget(folder: string): LintTarget {
  const names = namesIn(folder);
  const name = names.includes('SKILL.md') ? 'SKILL.md' : (names.find(isSkillFile) ?? 'SKILL.md');
  const file = path.join(folder, name);
  const place = { name: path.basename(folder), kind: 'skill', path: file, folder } as const;
  const target: LintTarget = { ...place, pluginRoot: findPluginRoot(file), scope: null, known: [] };
  if (name === 'SKILL.md') return target;
  const fix = 'Rename it to SKILL.md.';
  if (!fs.existsSync(path.join(folder, 'SKILL.md')))
    return markNotLoaded(target, `Claude Code does not load ${name}.`, fix);
  const message = `${name} loads on this disk, which ignores letter case, but not on Linux.`;
  return { ...target, known: [diagnostic('warning', 'not-loaded', 1, message, fix)] };
}

/** A Markdown file that was named by itself: a skill's, a legacy command, or a draft. */
export function createFileTarget(file: string): LintTarget {
  if (isSkillFile(path.basename(file))) return createFolderTarget(path.dirname(file));
  const kind = foldersAbove(file).some((folder) => path.basename(folder) === 'commands') ? 'command' : 'skill';
  const { name } = path.parse(file);
  const pluginRoot = findPluginRoot(file);
  const target: LintTarget = { name, kind, path: file, folder: null, pluginRoot, scope: null, known: [] };
  if (path.basename(path.dirname(file)) !== 'skills') return target;
  return markNotLoaded(target, 'Claude Code does not load a loose file in skills/.', `Move it to ${name}/SKILL.md.`);
}

/** The folders with a SKILL.md, in any letter case, at any depth. Links are followed, each target once. */
export function findSkillFoldersUnder(root: string, visited: Set<string> = new Set()): string[] {
  const real = tryRealPath(root);
  if (real === null || visited.has(real)) return [];
  visited.add(real);
  const names = namesIn(root);
  const inner = names
    .filter((name) => !TOOL_FOLDERS.test(name) && getPathKind(path.join(root, name)) === 'folder')
    .flatMap((name) => findSkillFoldersUnder(path.join(root, name), visited));
  return names.some(isSkillFile) ? [root, ...inner] : inner;
}

function findUnloadedAt(place: string): LintTarget[] {
  const kind = getPathKind(place);
  if (kind === null) return [createFolderTarget(place)];
  if (kind === 'file') {
    const meantAsSkill =
      /(?<!readme)\.md$/i.test(place) &&
      /^description:/m.test(splitFrontmatter(readSideFile(place) ?? '').source ?? '');
    if (!meantAsSkill) return [];
    const target = createFileTarget(place);
    if (target.known.length > 0) return [target];
    return [markNotLoaded(target, 'A skill needs a folder of its own in skills/.', 'Move the file into one.')];
  }
  if (isPlugin(place) || fs.existsSync(path.join(place, 'SKILL.md'))) return [];
  return findSkillFoldersUnder(place).map((folder) => {
    const target = createFolderTarget(folder);
    if (folder === place) return target;
    const fix = `Move or link its folder to ${path.join(path.dirname(place), path.basename(folder))}.`;
    return markNotLoaded(target, 'Claude Code looks only one folder deep in skills/, and this skill is deeper.', fix);
  });
}

/**
 * Files in a `skills` folder that are meant as skills but never load. A name that starts with `_` or `.` has been
 * put aside on purpose, `synced` is Claude Code's own, and a file that loads by another way, such as a link, is fine.
 */
export function findUnloadedSkills(root: string, loaded: readonly { readonly path: string }[]): LintTarget[] {
  const strays = namesIn(root).flatMap((name) =>
    /^[_.]|^synced$/.test(name) ? [] : findUnloadedAt(path.join(root, name)),
  );
  const real = new Set(strays.length > 0 ? loaded.map((file) => tryRealPath(file.path)) : []);
  return strays.filter((stray) => !real.has(tryRealPath(stray.path) ?? ''));
}
