import fs from 'node:fs';
import { messageOf, UserError } from '../base/user-error.ts';
import type { Decoded, Encoding } from './read-text.ts';
import { writeFile } from './write-file.ts';

/** Such a file is nearly always Windows-1252, which has a dash. Any other letter that it lacks becomes a reference. */
function narrowed(text: string): string {
  return text.replace(/[\u0100-\u{10ffff}]/gu, (letter) => (letter === '—' ? '\x97' : `&#${letter.codePointAt(0)};`));
}

function encoded(text: string, encoding: Encoding): Buffer {
  if (encoding === 'utf16be') return Buffer.from(text, 'utf16le').swap16();
  return Buffer.from(encoding === 'latin1' ? narrowed(text) : text, encoding);
}

/** Writes Markdown in the encoding that its file was read in, so that the bytes of untouched text stay the same. */
export function writeMarkdownLike(file: string, text: string, original: Decoded | null): void {
  writeFile(file, encoded(original?.bom ? `\ufeff${text}` : text, original?.encoding ?? 'utf8'));
}

/** Far quicker than replacing the file, which waits for the disk, and it cannot harm what the file holds. */
export function appendMarkdownLike(file: string, text: string, original: Decoded): void {
  try {
    fs.appendFileSync(file, encoded(text, original.encoding));
  } catch (error) {
    throw new UserError(
      `Cannot add to ${file}: ${messageOf(error)}`,
      'Check that it is yours and that the disk has room.',
    );
  }
}
