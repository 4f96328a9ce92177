import fs from 'node:fs';
import path from 'node:path';
import { tryRealPath } from '../../../agents/claude/project-folders.ts';
import { pluralize } from '../../../core/base/strings.ts';
import { errorMessage, UserError } from '../../../core/base/user-error.ts';
import type { Redact } from '../../../core/redact/redact.ts';
import { isWithin } from '../../../core/system/paths.ts';
import { decodeText } from '../../../core/system/read-text.ts';
import { checkSecrets } from '../../lint/secret-rule.ts';

/** The largest public skills hold a few megabytes in a few hundred files. */
const MAX_BYTES = 100 * 1024 * 1024;
const MAX_FILES = 10_000;

/** Names that are left out at any depth, each with the reason. */
const EXCLUDED_NAMES: readonly (readonly [RegExp, string])[] = [
  [/^(ASSESSMENTS|optimization-log)\.md$/i, 'a log'],
  [/^\.env(?!\.(example|sample|template)$)($|[._-]|rc$)|\.env$/i, 'environment settings, which often hold secrets'],
  [
    /^(\.(netrc|npmrc|pypirc|pgpass|ssh|aws|gnupg)|\.?credentials(\.json)?|id_(rsa|dsa|ecdsa|ed25519))$|\.(key|p12|pfx|jks|keystore)$/i,
    'a place for keys or passwords',
  ],
  [/^\.(git(ignore|attributes|modules|keep|hub|-credentials)?|hg(ignore)?|svn|bzr|jj)$/i, 'version control'],
  [
    /^(node_modules|__pycache__|\.?venv|\.(pytest|mypy|ruff)_cache|\.DS_Store|Thumbs\.db|\.idea|\.vscode|\.claude|\.skill-picker)$|\.(pyc|swp|skill)$|~$/i,
    'made by a tool',
  ],
];
const SUITE_FILES = /^(assertions\.ya?ml$|evals(\/|$))/i;

export interface PackedFile {
  /** With forward slashes. */
  readonly path: string;
  readonly data: Buffer;
  readonly executable: boolean;
}

export interface PackContents {
  readonly files: readonly PackedFile[];
  readonly leftOut: readonly { readonly path: string; readonly reason: string }[];
}

function exclusionReason(relative: string, withSuite: boolean): string | undefined {
  if (!withSuite && SUITE_FILES.test(relative))
    return 'its tests, which may quote real requests (--with-suite packs them)';
  const names = relative.split('/');
  return EXCLUDED_NAMES.find(([pattern]) => names.some((name) => pattern.test(name)))?.[1];
}

function describeSecret(data: Buffer, redact: Redact): string | undefined {
  const { text } = decodeText(data);
  const [secret] = text.includes('\0') ? [] : checkSecrets(text.replace(/\r\n?/g, '\n'), redact);
  return secret && `line ${secret.line} holds what looks like a key, token or password`;
}

/** Sorts the files beside SKILL.md into those to pack and those to leave out. */
export function collectPackContents(folder: string, withSuite: boolean, redact: Redact): PackContents {
  const root = fs.realpathSync.native(folder);
  const files: PackedFile[] = [];
  const leftOut: PackContents['leftOut'][number][] = [];
  let bytes = 0;

  /** Adds a file or folder, or returns why it is left out. `ancestors` holds the real paths of the folders above it. */
  const addEntry = (relative: string, ancestors: readonly string[]): string | undefined => {
    const real = tryRealPath(path.join(root, relative));
    if (real === null) return exclusionReason(relative, withSuite) ?? 'a link that leads nowhere';
    if (!isWithin(root, real)) return 'a link that leaves the folder';
    if (ancestors.includes(real)) return 'a link to a folder above itself';
    // A link with a harmless name must not bring in a file that is excluded under its real name.
    const target = path.relative(root, real).split(path.sep).join('/');
    const reason = exclusionReason(relative, withSuite) ?? exclusionReason(target, withSuite);
    if (reason) return reason;
    if (target === 'SKILL.md') return 'a link to SKILL.md';
    const stats = fs.statSync(real);
    if (stats.isDirectory()) return void walk(`${relative}/`, [...ancestors, real]);
    if (!stats.isFile()) return 'not a plain file';
    bytes += stats.size;
    if (bytes > MAX_BYTES || files.length >= MAX_FILES) {
      const limit = `${MAX_BYTES / 2 ** 20} MB or ${pluralize(MAX_FILES, 'file')}`;
      throw new UserError(`With ${relative}, ${folder} holds more than ${limit}.`, 'Move large data out of the skill.');
    }
    const data = fs.readFileSync(real);
    const secret = describeSecret(data, redact);
    if (!secret) files.push({ path: relative, data, executable: (stats.mode & 0o100) !== 0 });
    return secret;
  };
  const walk = (prefix: string, ancestors: readonly string[]): void => {
    for (const name of fs.readdirSync(path.join(root, prefix)).sort()) {
      const reason = prefix + name === 'SKILL.md' ? undefined : addEntry(prefix + name, ancestors);
      if (reason) leftOut.push({ path: prefix + name, reason });
    }
  };
  try {
    walk('', [root]);
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(`Cannot read all of ${folder}: ${errorMessage(error)}`, 'Check the permissions of its files.');
  }
  return { files, leftOut };
}
