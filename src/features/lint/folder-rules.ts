import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../../core/base/user-error.ts';
import type { Redact } from '../../core/redact/redact.ts';
import { loadSuite } from '../../engine/catalog/suite-file.ts';
import { diagnostic, type LintDiagnostic } from './diagnostics.ts';
import { getPathKind, namesIn, readSideFile, TOOL_FOLDERS } from './files.ts';
import { checkSecrets } from './secret-rule.ts';

/** A skill that is a whole repository is read this far, nearest files first. */
const MAX_FILES = 300;
const SCRIPT = /\.(sh|bash|zsh|py|[cm]?[jt]s|rb|pl|ps1)$/;

/** The files that come with a skill. Links to folders lead out of it, and a folder with a SKILL.md is another skill. */
function listSideFiles(folder: string): string[] {
  const files: string[] = [];
  const folders = [folder];
  for (const current of folders) {
    const names = namesIn(current);
    if (current !== folder && names.includes('SKILL.md')) continue;
    for (const name of names.filter((each) => !TOOL_FOLDERS.test(each) && !/^skill\.md$/i.test(each))) {
      const place = path.join(current, name);
      if (getPathKind(place) !== 'folder') files.push(place);
      else if (!fs.lstatSync(place).isSymbolicLink()) folders.push(place);
      if (files.length >= MAX_FILES) return files;
    }
  }
  return files;
}

export function checkSuiteFile(file: string): LintDiagnostic[] {
  try {
    loadSuite(file);
    return [];
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const [, line = 1, cause = error.message] = /^:(\d+): (.*)/s.exec(error.message.replace(file, '')) ?? [];
    const message = `The skill cannot be assessed: ${cause}`;
    return [{ ...diagnostic('warning', 'suite-invalid', Number(line), message, error.hint), file }];
  }
}

function checkSideFile(folder: string, file: string, redact: Redact): LintDiagnostic[] {
  const name = path.relative(folder, file);
  const text = readSideFile(file);
  const findings = text === null ? [] : checkSecrets(text, redact);
  if (/^assertions\.ya?ml$/i.test(name)) findings.push(...checkSuiteFile(file));
  if (/^(readme|changelog)(\.(md|txt|rst))?$/i.test(name)) {
    const fix = 'Move what the model needs to SKILL.md, and keep the rest outside the folder.';
    findings.push(diagnostic('note', 'extra-docs', 1, `${name} is for people, and the model is not sent to it.`, fix));
  }
  if (SCRIPT.test(name) && !name.endsWith('__init__.py') && text?.replace(/^#!.*/, '').trim() === '') {
    findings.push(diagnostic('warning', 'script-empty', 1, `${name} is empty.`, 'Write the script, or remove it.'));
  }
  return findings.map((found) => ({ ...found, file }));
}

export function checkSideFiles(folder: string, redact: Redact): LintDiagnostic[] {
  return listSideFiles(folder).flatMap((file) => checkSideFile(folder, file, redact));
}
