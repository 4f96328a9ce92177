import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import { codeOf, messageOf, UserError } from '../base/user-error.ts';

/** The most that a file written by a person may hold. The largest real skills are under 1 MB. */
export const MAX_TEXT_BYTES = 8 * 1024 * 1024;

export type Encoding = 'utf8' | 'utf16le' | 'utf16be' | 'latin1';

export interface Decoded {
  /** Without a byte order mark. Line ends are as they were. */
  readonly text: string;
  readonly encoding: Encoding;
  readonly bom: boolean;
}

/** Tells UTF-16 by its byte order mark, or by the zero byte beside a first letter. */
export function wideEncoding(bytes: Uint8Array): 'utf16le' | 'utf16be' | null {
  const [first, second, third, fourth] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && third && second === 0 && fourth === 0)) return 'utf16le';
  if ((first === 0xfe && second === 0xff) || (second && fourth && first === 0 && third === 0)) return 'utf16be';
  return null;
}

export function decode(bytes: Buffer): Decoded {
  const encoding = wideEncoding(bytes) ?? (isUtf8(bytes) ? 'utf8' : 'latin1');
  const text =
    encoding === 'utf16be'
      ? Buffer.from(bytes.subarray(0, bytes.length & ~1))
          .swap16()
          .toString('utf16le')
      : bytes.toString(encoding);
  const bom = text.startsWith('\ufeff');
  return { text: bom ? text.slice(1) : text, encoding, bom };
}

/** Reads a file that a person wrote, however their editor saved it. Null when there is no such file. */
export function readDecoded(file: string, maxBytes: number = MAX_TEXT_BYTES): Decoded | null {
  try {
    const stats = fs.statSync(file);
    if (stats.isDirectory())
      throw new UserError(`${file} is a folder, not a file.`, 'Name a file, or move the folder.');
    // A pipe that nobody writes to is waited on for ever. What the shell hands over, as with <(...), has a writer.
    if (!stats.isFile() && !/^\/(dev\/(stdin$|null$|fd\/)|proc\/self\/fd\/)/.test(file))
      throw new UserError(`${file} is a pipe or a device, not a file.`, 'Remove it, or put a plain file in its place.');
    if (stats.size > maxBytes) {
      const megabytes = (bytes: number): number => Math.ceil(bytes / 2 ** 20);
      throw new UserError(
        `${file} holds ${megabytes(stats.size)} MB, over the limit of ${megabytes(maxBytes)} MB.`,
        'Check that it is the right file, and shorten it.',
      );
    }
    return decode(fs.readFileSync(file));
  } catch (error) {
    if (error instanceof UserError) throw error;
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return null;
    throw new UserError(`Cannot read ${file}: ${messageOf(error)}`, 'Check that the file is yours to read.');
  }
}

export function readText(file: string, maxBytes: number = MAX_TEXT_BYTES): string | null {
  return readDecoded(file, maxBytes)?.text ?? null;
}
