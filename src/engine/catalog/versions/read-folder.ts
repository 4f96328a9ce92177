import fs from 'node:fs';
import path from 'node:path';
import { digest } from '../../../core/base/digest.ts';
import type { VersionFile } from '../../../core/domain/folder-version.ts';
import type { Skill } from '../../../core/domain/skill.ts';
import { decodeText, findInvalidLine, readText } from '../../../core/system/read-text.ts';
import { splitFrontmatter } from '../../../core/text/frontmatter.ts';
import type { KeptFile } from '../../store/folder-versions.ts';
import { type FoundReferenceFile, listReferenceFiles } from '../reference-files.ts';

const MAX_KEPT_FILE_BYTES = 256 * 1024;
const MAX_KEPT_FOLDER_BYTES = 2 * 1024 * 1024;

/** Hidden files, and what editors and a skill's own scripts leave behind. A change to these is no new revision. */
const CLUTTER = /(^|\/)(\.[^./]|#)|(~|\.(log|lock|pid|tmp|bak|orig|swp|pyc))$/i;
/** Redaction may not recognise every secret in these, so no copy is kept. */
const SECRET_FILE =
  /\.(env|pem|key)$|(^|\/)(id_\w+|(credentials?|secrets?|tokens?|cookies)(\.(json|ya?ml|txt|toml|ini))?)$/i;

export function isVersioned(file: string): boolean {
  return !CLUTTER.test(file);
}

export function mayKeepText(file: string, bytes: Buffer): boolean {
  return bytes.length <= MAX_KEPT_FILE_BYTES && !SECRET_FILE.test(file);
}

/** Null for a binary file. */
export function decodeFile(bytes: Buffer): KeptFile | null {
  const decoded = decodeText(bytes);
  const { text, encoding, bom } = decoded;
  return findInvalidLine(decoded) === null ? { text, encoding, bom } : null;
}

export function digestFile(bytes: Buffer, decoded: KeptFile | null = decodeFile(bytes)): string {
  return digest(decoded?.text.replaceAll('\r\n', '\n') ?? bytes);
}

/** A skill's folder, of which only the skill's own file has been read. */
export interface FolderListing {
  readonly skill: Skill;
  readonly frontmatter: string;
  readonly modifiedAt: number;
  readonly others: readonly FoundReferenceFile[];
  readonly mark: string;
}

export function listSkillFolder(skill: Skill): FolderListing {
  const text = readText(skill.path) ?? '';
  const source = { file: skill.path, text, wholeFolder: skill.kind === 'skill', trusted: true };
  const others = listReferenceFiles(source).filter((file) => isVersioned(file.path));
  const frontmatter = splitFrontmatter(text.replace(/\r\n?/g, '\n'), 'anywhere').source ?? '';
  const marks = others.map(({ path, stats }) => `${path} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`);
  const modifiedAt = Math.floor(fs.statSync(skill.path).mtimeMs);
  return { skill, frontmatter, modifiedAt, others, mark: digest(skill.revision, frontmatter, ...marks) };
}

export interface FolderContents {
  readonly files: readonly VersionFile[];
  /** What may be kept, by digest. It is not redacted yet. */
  readonly texts: ReadonlyMap<string, KeptFile>;
}

export function readFolder({ skill, frontmatter, modifiedAt, others }: FolderListing): FolderContents {
  const own = { path: path.basename(skill.path), digest: digest(frontmatter), executable: false, modifiedAt };
  const texts = new Map<string, KeptFile>([[own.digest, { text: frontmatter, encoding: 'utf-8', bom: false }]]);
  let room = MAX_KEPT_FOLDER_BYTES;
  // Smallest first, so that bulky data does not crowd out instructions and scripts.
  const files = others
    .toSorted((a, b) => a.stats.size - b.stats.size)
    .map(({ path, real, stats }): VersionFile => {
      const bytes = fs.readFileSync(real);
      const decoded = decodeFile(bytes);
      const id = digestFile(bytes, decoded);
      if (decoded && bytes.length <= room && mayKeepText(path, bytes)) {
        texts.set(id, decoded);
        room -= bytes.length;
      }
      return { path, digest: id, executable: (stats.mode & 0o100) !== 0, modifiedAt: Math.floor(stats.mtimeMs) };
    });
  return { files: [own, ...files.sort((a, b) => (a.path < b.path ? -1 : 1))], texts };
}
