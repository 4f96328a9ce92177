import fs from 'node:fs';
import path from 'node:path';
import { realPathOf } from '../../agents/claude/project-folders.ts';
import { UserError } from '../../core/base/user-error.ts';
import type { Contender, ReferenceFile } from '../../core/domain/trial.ts';
import { isWithin } from '../../core/system/paths.ts';

const MAX_FILES = 2000;
const MAX_BYTES = 50 * 1024 * 1024;

/** Beside SKILL.md, but no part of the skill. A suite or a log would give the answers away. */
export const RECORDS = /^(assertions\.ya?ml|assessments\.md|optimization-log\.md|evals)$/i;
const NEVER_COPIED =
  /^(\.git|\.claude|\.claude-plugin|\.skill-picker|\.env|\.venv|\.DS_Store|node_modules|__pycache__)$/;
/** A file that Claude Code would load from the top of a plugin, and so no mere reference. */
const PLUGIN_PART =
  /^\.\.\/\.\.\/((hooks|agents|commands|bin|monitors|output-styles)\/|\.|settings\.json|skills\/contender\/)/;

const PLUGIN_ROOT = /^\$\{CLAUDE_PLUGIN_ROOT\}/;
const REFERENCES = [
  /\]\(<?(?![a-z]+:|[#/~])([^)\s#>]+\.\w+)[^)\n]{0,200}\)/gi,
  /\$\{CLAUDE_SKILL_DIR\}\/([\w./-]+\.\w+)/g,
  /(\$\{CLAUDE_PLUGIN_ROOT\}\/[\w./-]+\.\w+)/g,
  /(?<![\w./}-])((?:\.\/)?(?:references?|templates|scripts|assets)\/[\w./-]+\.\w+)/g,
];

/** The files that a skill's text points to, from its folder. */
function referencesIn(text: string): string[] {
  const found = REFERENCES.flatMap((pattern) => [...text.matchAll(pattern)].map(([, file = '']) => file));
  return [
    ...new Set(found.map((file) => path.posix.normalize(file.replace(PLUGIN_ROOT, '../..').replaceAll('%20', ' ')))),
  ];
}

export function missingReferences({ text, files }: Contender): string[] {
  const held = new Set(['SKILL.md', ...files.map((file) => file.path.normalize())]);
  return referencesIn(text ?? '').filter((file) => !held.has(file.normalize()));
}

export interface Freezing {
  /** The skill's own file, which is left out. */
  readonly file: string;
  readonly text: string;
  /** It has a folder of its own. A lone file gets only what it points to. */
  readonly wholeFolder: boolean;
  /** The user installed it. Nothing outside a stranger's folder is read, whatever it links to. */
  readonly trusted: boolean;
}

export function freezeFiles({ file, text, wholeFolder, trusted }: Freezing): ReferenceFile[] {
  const folder = realPathOf(path.dirname(file)) ?? path.dirname(file);
  const files = new Map<string, ReferenceFile>();
  let bytes = 0;

  const add = (way: string, above: readonly string[]): void => {
    const real = realPathOf(path.join(folder, way));
    const parts = way.split('/');
    if (real === null || above.includes(real) || files.has(way) || !(trusted || isWithin(folder, real))) return;
    if (way === path.basename(file) || RECORDS.test(parts[0] ?? '') || parts.some((part) => NEVER_COPIED.test(part)))
      return;
    const stats = fs.statSync(real);
    if (stats.isDirectory() && above.length > 0) {
      for (const name of fs.readdirSync(real).sort()) add(`${way}/${name}`, [...above, real]);
    }
    if (!stats.isFile()) return;
    bytes += stats.size;
    if (files.size >= MAX_FILES || bytes > MAX_BYTES) {
      throw new UserError(
        `${folder} holds more than ${MAX_FILES} files or ${MAX_BYTES / 2 ** 20} MB, which is the limit for a contender.`,
        'Copy the skill and the files that it needs into a folder of their own.',
      );
    }
    files.set(way, { path: way, base64: fs.readFileSync(real, 'base64'), executable: (stats.mode & 0o100) !== 0 });
  };

  if (wholeFolder) for (const name of fs.readdirSync(folder).sort()) add(name, [folder]);
  for (const way of referencesIn(text)) {
    // Two levels up is the top of a plugin, and of the one that a trial loads.
    const shared = trusted && !way.startsWith('../../../') && !PLUGIN_PART.test(way);
    if (shared || !way.startsWith('../')) add(way, []);
  }
  return [...files.values()];
}
