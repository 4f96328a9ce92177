import fs from 'node:fs';
import path from 'node:path';
import { type Zippable, zipSync } from 'fflate';
import { parseFrontmatter } from '../../../agents/claude/skills/frontmatter.ts';
import { pluralize, shellQuote } from '../../../core/base/strings.ts';
import { errorMessage, UserError } from '../../../core/base/user-error.ts';
import { findAssessmentLog, withoutAssessmentLog } from '../../../core/domain/revision.ts';
import { loadRedactor, type Redact } from '../../../core/redact/redact.ts';
import { createFiles } from '../../../core/system/create-files.ts';
import { isWithin } from '../../../core/system/paths.ts';
import { decodeText, readValidText } from '../../../core/system/read-text.ts';
import { tryRealPath } from '../../../core/system/real-folders.ts';
import { writeFile } from '../../../core/system/write-file.ts';
import type { LintDiagnostic } from '../../lint/diagnostics.ts';
import { lintFolder } from '../../lint/lint-skill.ts';
import { checkSecrets } from '../../lint/secret-rule.ts';
import { findCriticalFindings } from '../review/scripted-questions.ts';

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

interface PackedFile {
  /** With forward slashes. */
  readonly path: string;
  readonly data: Buffer;
  readonly executable: boolean;
}

type LeftOutFile = { readonly path: string; readonly reason: string };
type PackContents = { readonly files: readonly PackedFile[]; readonly leftOut: readonly LeftOutFile[] };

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
function collectPackContents(folder: string, withSuite: boolean, redact: Redact): PackContents {
  const root = fs.realpathSync.native(folder);
  const files: PackedFile[] = [];
  const leftOut: LeftOutFile[] = [];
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

/** Every entry has this time, so that the same files give the same archive. */
const PACKED_AT = new Date(2000, 0, 1);
const UNIX = 3;

export interface PackOptions {
  /** The archive, or a folder to put it in. */
  readonly output: string;
  readonly withSuite: boolean;
  readonly replace: boolean;
}

export interface PackResult {
  readonly skill: string;
  readonly file: string;
  readonly bytes: number;
  /** The paths inside the archive. */
  readonly files: readonly string[];
  /** `mentioned` means that SKILL.md names the file, so the packed skill may not work without it. */
  readonly leftOut: readonly (LeftOutFile & { readonly mentioned: boolean })[];
  /** Lint's warnings. */
  readonly warnings: readonly string[];
}

const formatFinding = ({ file, line, message }: LintDiagnostic): string =>
  `${path.basename(file ?? 'SKILL.md')}:${line}: ${message}`;

/** Throws on lint errors and returns the warnings. A secret in another file is no error: that file is left out. */
async function validate(folder: string): Promise<string[]> {
  const findings = (await lintFolder(folder)).findings.filter(({ rule, file }) => !(rule === 'secret' && file));
  const [fault] = [...findings.filter(({ severity }) => severity === 'error'), ...findCriticalFindings(findings)];
  if (fault) {
    throw new UserError(
      `${folder} was not packed. ${formatFinding(fault)}`,
      `${fault.fix} For all findings: skill-health lint ${shellQuote(folder)}`,
    );
  }
  return findings.filter(({ severity }) => severity === 'warning').map(formatFinding);
}

function buildArchive(name: string, files: readonly PackedFile[]): Uint8Array {
  const entries: Zippable = {};
  for (const { path: file, data, executable } of files) {
    const mode = executable ? 0o100755 : 0o100644;
    entries[`${name}/${file}`] = [data, { mtime: PACKED_AT, os: UNIX, attrs: mode * 0x10000 }];
  }
  return zipSync(entries);
}

/** Writes a `.skill` archive: a zip with one folder, named after the skill. */
export async function packSkill(folder: string, { output, withSuite, replace }: PackOptions): Promise<PackResult> {
  const warnings = await validate(folder);
  const whole = readValidText(path.join(folder, 'SKILL.md')) ?? '';
  const { fields, bodyLine } = parseFrontmatter(whole);
  const lines = whole.split(/(?<=\n)/);
  const [head, body] = [lines.slice(0, bodyLine - 1).join(''), lines.slice(bodyLine - 1).join('')];
  const text = findAssessmentLog(body) ? `${head}${withoutAssessmentLog(body).trimEnd()}\n` : whole;

  const contents = collectPackContents(folder, withSuite, await loadRedactor());
  const files = [{ path: 'SKILL.md', data: Buffer.from(text), executable: false }, ...contents.files];
  const leftOut = [
    ...(text === whole ? [] : [{ path: 'SKILL.md', reason: 'only its Assessment Log', mentioned: false }]),
    ...contents.leftOut.map((each) => ({ ...each, mentioned: text.includes(each.path) })),
  ];
  // Validation has made sure that it is lower-case words and hyphens.
  const skill = String(fields.name).trim();
  const isFolder = fs.existsSync(output)
    ? fs.statSync(output).isDirectory()
    : output.endsWith(path.sep) || path.extname(output) === '';
  const file = isFolder ? path.join(output, `${skill}.skill`) : output;
  const data = Buffer.from(buildArchive(skill, files));
  if (replace) writeFile(file, data);
  else createFiles([{ path: file, data }], 'Replace it with --force, or give another --output.');
  return { skill, file, bytes: data.length, files: files.map((each) => `${skill}/${each.path}`), leftOut, warnings };
}
