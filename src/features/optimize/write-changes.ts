import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../../core/base/user-error.ts';
import type { FileRewrite } from '../../core/domain/file-change.ts';
import { readDecodedText, readText, requireValidText } from '../../core/system/read-text.ts';
import { writeTextKeepingEncoding } from '../../core/system/write-text.ts';
import { canReplaceFile } from '../../engine/catalog/editable.ts';
import { comparableSkillText, isSameSkillText, rewriteSkillText } from './rewrite-file.ts';

export function reverseRewrites(rewrites: readonly FileRewrite[]): FileRewrite[] {
  return rewrites.map(({ file, before, after }) => ({ file, before: after, after: before }));
}

const isSame = (one: string | null, other: string | null): boolean =>
  one === null || other === null ? one === other : isSameSkillText(one, other);

/** Returns the step that writes the file, or null if the file holds neither text. */
function prepareWrite({ file, before, after }: FileRewrite): (() => void) | null {
  const current = readDecodedText(file);
  if (isSame(current?.text ?? null, after)) return () => {};
  if (!current && before !== null) throw new UserError(`${file} is gone.`, 'Put the skill back first.');
  if (!isSame(current?.text ?? null, before)) return null;
  if (!current) {
    return () => {
      fs.mkdirSync(path.dirname(file), { recursive: true });
      writeTextKeepingEncoding(file, after ?? '', null);
    };
  }
  if (!canReplaceFile(file)) throw new UserError(`${file} is read-only.`, 'Make it writable, and run this again.');
  if (after === null) return () => fs.rmSync(file);
  requireValidText(file, current);
  const text = rewriteSkillText(current.text, after);
  if (!isSameSkillText(text, after)) {
    throw new UserError(`The change cannot be made around the log in ${file}.`, 'Move the log to ASSESSMENTS.md.');
  }
  return () => writeTextKeepingEncoding(file, text, current);
}

/**
 * Checks every file before it writes any, and throws `onEdited` for one that holds neither text. New log entries are no
 * edit. Returns the rewrites with `after` as it is read back, which differs if the encoding lacks a character.
 */
export function writeRewrites(rewrites: readonly FileRewrite[], onEdited: (file: string) => UserError): FileRewrite[] {
  const steps = rewrites.map((rewrite) => {
    const step = prepareWrite(rewrite);
    if (step === null) throw onEdited(rewrite.file);
    return step;
  });
  for (const step of steps) step();
  return rewrites.map((rewrite) => {
    const text = readText(rewrite.file) ?? '';
    return isSame(text, rewrite.after ?? text) ? rewrite : { ...rewrite, after: comparableSkillText(text) };
  });
}
