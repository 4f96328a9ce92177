import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../../core/base/user-error.ts';
import type { Contender, ReferenceFile } from '../../core/domain/trial.ts';
import { isWithin } from '../../core/system/paths.ts';
import { tryRealPath } from '../../core/system/real-folders.ts';

const MAX_FILES = 2000;
const MAX_BYTES = 50 * 1024 * 1024;

export const SKILL_FILE = /^skill\.md$/i;

/** Suites and logs. They are beside SKILL.md but not part of the skill, and would reveal the answers in a trial. */
export const SUITE_AND_LOG_FILES = /^(assertions\.ya?ml|assessments\.md|optimization-log\.md|evals)$/i;
const NEVER_COPIED =
  /^(\.git|\.claude|\.claude-plugin|\.skill-picker|\.env|\.venv|\.DS_Store|node_modules|__pycache__)$/;
/** A file that Claude Code would load from the top of a plugin, so it is not copied as a reference. */
const PLUGIN_PART =
  /^\.\.\/\.\.\/((hooks|agents|commands|bin|monitors|output-styles)\/|\.|settings\.json|skills\/contender\/)/;

const PLUGIN_ROOT = /^\$\{CLAUDE_PLUGIN_ROOT\}/;
const REFERENCES = [
  /\]\(<?(?![a-z]+:|[#/~])([^)\s#>]+\.\w+)[^)\n]{0,200}\)/gi,
  /\$\{CLAUDE_SKILL_DIR\}\/([\w./-]+\.\w+)/g,
  /(\$\{CLAUDE_PLUGIN_ROOT\}\/[\w./-]+\.\w+)/g,
  /(?<![\w./}-])((?:\.\/)?(?:references?|templates|scripts|assets)\/[\w./-]+\.\w+)/g,
];

/** The files that a skill's text refers to, relative to its folder. */
function findReferences(text: string): string[] {
  const found = REFERENCES.flatMap((pattern) => [...text.matchAll(pattern)].map(([, file = '']) => file));
  return [
    ...new Set(found.map((file) => path.posix.normalize(file.replace(PLUGIN_ROOT, '../..').replaceAll('%20', ' ')))),
  ];
}

export function findMissingReferences({ text, files }: Contender): string[] {
  const present = new Set(['SKILL.md', ...files.map((file) => file.path.normalize())]);
  return findReferences(text ?? '').filter((file) => !present.has(file.normalize()));
}

export interface ReferenceFileSource {
  /** The skill's own file, which is left out. */
  readonly file: string;
  readonly text: string;
  /** It has a folder of its own. A standalone file gets only the files that it refers to. */
  readonly wholeFolder: boolean;
  /** The user installed it. Nothing outside an untrusted skill's folder is read, whatever it links to. */
  readonly trusted: boolean;
}

/** Whether a path from a skill's folder is part of the skill, as opposed to its suite, its log or a tool's clutter. */
export function isSkillPart(relativePath: string): boolean {
  const parts = relativePath.split('/');
  return !SUITE_AND_LOG_FILES.test(parts[0] ?? '') && !parts.some((part) => NEVER_COPIED.test(part));
}

/** The files that a text refers to and may have with it. Only a trusted one may reach outside its folder. */
export function listAllowedReferences(text: string, trusted: boolean): string[] {
  // Two levels up is the top of a plugin, and of the one that a trial loads.
  const isShared = (file: string): boolean => trusted && !file.startsWith('../../../') && !PLUGIN_PART.test(file);
  return findReferences(text).filter((file) => isShared(file) || !file.startsWith('../'));
}

export function checkFolderSize(folder: string, files: number, bytes: number): void {
  if (files <= MAX_FILES && bytes <= MAX_BYTES) return;
  throw new UserError(
    `${folder} holds more than ${MAX_FILES} files or ${MAX_BYTES / 2 ** 20} MB, which is the limit for a contender.`,
    'Copy the skill and the files that it needs into a folder of their own.',
  );
}

export interface FoundReferenceFile {
  readonly path: string;
  readonly real: string;
  readonly stats: fs.Stats;
}

/** Finds the files without reading them. */
export function listReferenceFiles({ file, text, wholeFolder, trusted }: ReferenceFileSource): FoundReferenceFile[] {
  const folder = tryRealPath(path.dirname(file)) ?? path.dirname(file);
  const files = new Map<string, FoundReferenceFile>();
  let bytes = 0;

  const add = (relativePath: string, ancestors: readonly string[]): void => {
    if (relativePath === path.basename(file) || !isSkillPart(relativePath) || files.has(relativePath)) return;
    const real = tryRealPath(path.join(folder, relativePath));
    if (real === null || ancestors.includes(real) || !(trusted || isWithin(folder, real))) return;
    const stats = fs.statSync(real);
    if (stats.isDirectory() && ancestors.length > 0) {
      for (const name of fs.readdirSync(real).sort()) add(`${relativePath}/${name}`, [...ancestors, real]);
    }
    if (!stats.isFile()) return;
    bytes += stats.size;
    files.set(relativePath, { path: relativePath, real, stats });
    checkFolderSize(folder, files.size, bytes);
  };

  if (wholeFolder) for (const name of fs.readdirSync(folder).sort()) add(name, [folder]);
  for (const relativePath of listAllowedReferences(text, trusted)) add(relativePath, []);
  return [...files.values()];
}

function readReferenceFile(found: FoundReferenceFile): ReferenceFile {
  const executable = (found.stats.mode & 0o100) !== 0;
  return { path: found.path, base64: fs.readFileSync(found.real, 'base64'), executable };
}

export function readReferenceFiles(source: ReferenceFileSource): ReferenceFile[] {
  return listReferenceFiles(source).map(readReferenceFile);
}
