import fs from 'node:fs';
import path from 'node:path';
import { realPathOf } from '../../agents/claude/project-folders.ts';
import type { Scope } from '../../core/domain/skill.ts';
import { splitFrontmatter } from '../../core/text/frontmatter.ts';
import { kindAt, NOT_AUTHORED, namesIn, textOf } from './files.ts';
import { finding, type LintFinding } from './diagnostics.ts';
import type { Place } from './parsed-skill.ts';

/** A file to lint. */
export interface Target extends Place {
  readonly scope: Scope | null;
  /** Problems with its location, found before it is read. */
  readonly known: readonly LintFinding[];
}

const isSkillFile = (name: string): boolean => /^skill\.md$/i.test(name);
const isPlugin = (folder: string): boolean => fs.existsSync(path.join(folder, '.claude-plugin'));

function foldersAbove(place: string): string[] {
  const parent = path.dirname(place);
  return parent === place ? [] : [parent, ...foldersAbove(parent)];
}

/** The nearest folder with a manifest, or that holds the `skills` or `commands` folder, unless that is `.claude`. */
export function pluginRootOf(file: string): string | null {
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
    /"skills"\s*:/.test(textOf(path.join(folder, '.claude-plugin', 'marketplace.json')) ?? ''),
  );
}

function markNotLoaded(target: Target, message: string, fix: string): Target {
  return { ...target, known: [...target.known, finding('error', 'not-loaded', 1, message, fix)] };
}

export function skillTarget(folder: string): Target {
  const names = namesIn(folder);
  const name = names.includes('SKILL.md') ? 'SKILL.md' : (names.find(isSkillFile) ?? 'SKILL.md');
  const file = path.join(folder, name);
  const place = { name: path.basename(folder), kind: 'skill', path: file, folder } as const;
  const target: Target = { ...place, pluginRoot: pluginRootOf(file), scope: null, known: [] };
  if (name === 'SKILL.md') return target;
  const fix = 'Rename it to SKILL.md.';
  if (!fs.existsSync(path.join(folder, 'SKILL.md')))
    return markNotLoaded(target, `Claude Code does not load ${name}.`, fix);
  const message = `${name} loads on this disk, which ignores letter case, but not on Linux.`;
  return { ...target, known: [finding('warning', 'not-loaded', 1, message, fix)] };
}

/** A Markdown file that was named by itself: a skill's, a legacy command, or a draft. */
export function fileTarget(file: string): Target {
  if (isSkillFile(path.basename(file))) return skillTarget(path.dirname(file));
  const kind = foldersAbove(file).some((folder) => path.basename(folder) === 'commands') ? 'command' : 'skill';
  const { name } = path.parse(file);
  const pluginRoot = pluginRootOf(file);
  const target: Target = { name, kind, path: file, folder: null, pluginRoot, scope: null, known: [] };
  if (path.basename(path.dirname(file)) !== 'skills') return target;
  return markNotLoaded(target, 'Claude Code does not load a loose file in skills/.', `Move it to ${name}/SKILL.md.`);
}

/** The folders with a SKILL.md, in any letter case, at any depth. Links are followed, each target once. */
export function skillFoldersUnder(root: string, visited: Set<string> = new Set()): string[] {
  const real = realPathOf(root);
  if (real === null || visited.has(real)) return [];
  visited.add(real);
  const names = namesIn(root);
  const inner = names
    .filter((name) => !NOT_AUTHORED.test(name) && kindAt(path.join(root, name)) === 'folder')
    .flatMap((name) => skillFoldersUnder(path.join(root, name), visited));
  return names.some(isSkillFile) ? [root, ...inner] : inner;
}

function findUnloadedAt(place: string): Target[] {
  const kind = kindAt(place);
  if (kind === null) return [skillTarget(place)];
  if (kind === 'file') {
    const meantAsSkill =
      /(?<!readme)\.md$/i.test(place) && /^description:/m.test(splitFrontmatter(textOf(place) ?? '').source ?? '');
    if (!meantAsSkill) return [];
    const target = fileTarget(place);
    if (target.known.length > 0) return [target];
    return [markNotLoaded(target, 'A skill needs a folder of its own in skills/.', 'Move the file into one.')];
  }
  if (isPlugin(place) || fs.existsSync(path.join(place, 'SKILL.md'))) return [];
  return skillFoldersUnder(place).map((folder) =>
    folder === place
      ? skillTarget(folder)
      : markNotLoaded(
          skillTarget(folder),
          'Claude Code looks only one folder deep in skills/, and this skill is deeper.',
          `Move or link its folder to ${path.join(path.dirname(place), path.basename(folder))}.`,
        ),
  );
}

/**
 * Files in a `skills` folder that are meant as skills but never load. A name that starts with `_` or `.` has been
 * put aside on purpose, `synced` is Claude Code's own, and a file that loads by another way, such as a link, is fine.
 */
export function straysIn(root: string, loaded: readonly { readonly path: string }[]): Target[] {
  const strays = namesIn(root).flatMap((name) =>
    /^[_.]|^synced$/.test(name) ? [] : findUnloadedAt(path.join(root, name)),
  );
  const real = new Set(strays.length > 0 ? loaded.map((file) => realPathOf(file.path)) : []);
  return strays.filter((stray) => !real.has(realPathOf(stray.path) ?? ''));
}
