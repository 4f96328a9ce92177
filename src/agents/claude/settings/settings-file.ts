import fs from 'node:fs';
import path from 'node:path';
import { createScanner, type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { isRecord, parseJson } from '../../../core/base/json.ts';
import { UserError } from '../../../core/base/user-error.ts';
import { type DecodedText, encodeText, readDecodedText, requireValidText } from '../../../core/system/read-text.ts';
import { writeFile, writePrivateFile } from '../../../core/system/write-file.ts';
import { findJsonNode, type JsonPath } from './json-edit.ts';

/** A settings file that is safe to edit: it is missing, blank, or one strictly valid JSON object. */
export interface SettingsFile {
  readonly file: string;
  /** As it is on disk. Null when there is no file. */
  readonly saved: DecodedText | null;
  /** The JSON text to edit, which is `{}` for a missing or blank file. */
  readonly text: string;
  readonly values: Readonly<Record<string, unknown>>;
}

/** Real settings nest about six deep. The parser recurses, so there has to be a limit. */
const MAX_DEPTH = 200;
const RETRY_HINT = 'then run this again. The file was not changed.';

function formatPosition(file: string, text: string, offset: number): string {
  const lines = text.slice(0, offset).split('\n');
  return `${file}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
}

function nestingDepth(text: string): number {
  const scanner = createScanner(text, true);
  let [depth, deepest] = [0, 0];
  while (scanner.getPosition() < text.length) {
    scanner.scan();
    const first = text[scanner.getTokenOffset()];
    if (first === '{' || first === '[') deepest = Math.max(deepest, ++depth);
    else if (first === '}' || first === ']') depth = Math.max(0, depth - 1);
  }
  return deepest;
}

function syntaxError(file: string, text: string): UserError {
  const errors: ParseError[] = [];
  parse(text, errors, { disallowComments: true, allowTrailingComma: false });
  const { error, offset } = errors[0] ?? { error: null, offset: 0 };
  const before = text.slice(0, offset).trimEnd();
  const trailingComma = before.endsWith(',') && /^[}\]]/.test(text.slice(offset));
  const name = error === null ? 'InvalidSymbol' : printParseErrorCode(error);
  let cause = name.replace(/\B[A-Z]/g, ' $&').toLowerCase();
  if (trailingComma) cause = 'a comma before a closing bracket';
  else if (name === 'InvalidCommentToken') cause = 'a comment';
  else if (/^['‘’“”]/.test(text.slice(offset))) cause = 'quotes other than straight double ones';
  return new UserError(
    `${formatPosition(file, text, trailingComma ? before.length - 1 : offset)} is not valid JSON: ${cause}.`,
    `Claude Code may be ignoring the whole file. Correct it, ${RETRY_HINT}`,
  );
}

export function readSettingsFile(file: string): SettingsFile {
  const saved = readDecodedText(file);
  const text = saved?.text.trim() ? saved.text : '{}\n';
  if (nestingDepth(text) > MAX_DEPTH) {
    throw new UserError(`${file} is nested more than ${MAX_DEPTH} levels deep.`, `Flatten it, ${RETRY_HINT}`);
  }
  const values = parseJson(text);
  if (values === undefined && saved) requireValidText(file, saved);
  if (values === undefined) throw syntaxError(file, text);
  if (!isRecord(values)) throw new UserError(`${file} does not hold a JSON object.`, `Make it { ... }, ${RETRY_HINT}`);
  return { file, saved, text, values };
}

/** Refuses settings in which the value at `at` exists and is of another type. */
export function requireSettingType({ file, text }: SettingsFile, at: JsonPath, type: 'object' | 'array'): void {
  const node = findJsonNode(text, at);
  if (node === undefined || node.type === type) return;
  throw new UserError(
    `${formatPosition(file, text, node.offset)}: "${at.join('.')}" must be an ${type}, but its type is ${node.type}.`,
    `Make it ${type === 'object' ? '{ ... }' : '[ ... ]'} or remove it, ${RETRY_HINT}`,
  );
}

/** Where a chain of links ends, even if nothing is there yet. */
function resolveLinkTarget(file: string): string {
  if (!fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) return file;
  return resolveLinkTarget(path.resolve(fs.realpathSync(path.dirname(file)), fs.readlinkSync(file)));
}

/** Replaces the file in one step, keeping its links, mode and encoding. Null removes it. */
export function writeSettingsFile({ file, saved }: SettingsFile, text: string | null): void {
  if (text === null) fs.rmSync(resolveLinkTarget(file), { force: true });
  else if (saved) writeFile(resolveLinkTarget(file), encodeText(text, saved));
  else writePrivateFile(resolveLinkTarget(file), text);
}

/** Refuses a file with bytes that an edit would lose, and a read-only one, which another tool usually manages. */
export function requireWritable({ file, saved }: SettingsFile): void {
  if (saved) requireValidText(file, saved);
  if (saved === null || fs.statSync(file).mode & 0o222) return;
  throw new UserError(
    `${file} is read-only, and was not changed.`,
    'Make it writable and run this again. If another tool writes the file, make the change there.',
  );
}
