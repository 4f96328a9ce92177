import fs from 'node:fs';
import path from 'node:path';
import { type Zippable, zipSync } from 'fflate';
import { parseFrontmatter } from '../../../agents/claude/skills/frontmatter.ts';
import { shellQuote } from '../../../core/base/strings.ts';
import { UserError } from '../../../core/base/user-error.ts';
import { findAssessmentLog, withoutAssessmentLog } from '../../../core/domain/revision.ts';
import { loadRedactor } from '../../../core/redact/redact.ts';
import { createFiles } from '../../../core/system/create-files.ts';
import { readValidText } from '../../../core/system/read-text.ts';
import { writeFile } from '../../../core/system/write-file.ts';
import type { LintDiagnostic } from '../../lint/diagnostics.ts';
import { lintFolder } from '../../lint/lint-skill.ts';
import { findCriticalFindings } from '../review/scripted-questions.ts';
import { collectPackContents, type PackedFile } from './contents.ts';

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
  readonly leftOut: readonly { readonly path: string; readonly reason: string; readonly mentioned: boolean }[];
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
