import fs from 'node:fs';
import { errorMessage, UserError } from '../base/user-error.ts';
import { type DecodedText, encodeText, requireValidText } from './read-text.ts';
import { writeSkillFile } from './write-skill-file.ts';
import { announceWrittenFile } from './written-files.ts';

/** Writes in the encoding that the file was read in, so that the bytes of untouched text stay the same. */
export function writeTextKeepingEncoding(file: string, text: string, original: DecodedText | null): void {
  if (original) requireValidText(file, original);
  writeSkillFile(file, original ? encodeText(text, original) : text);
}

/** Much faster than replacing the file, which waits for the disk, and it cannot damage what the file holds. */
export function appendTextKeepingEncoding(file: string, text: string, original: DecodedText): void {
  requireValidText(file, original);
  try {
    fs.appendFileSync(file, encodeText(text, { ...original, bom: false }));
    announceWrittenFile(file);
  } catch (error) {
    throw new UserError(
      `Cannot add to ${file}: ${errorMessage(error)}`,
      'Check that it is yours and that the disk has room.',
    );
  }
}
