import fs from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { errorCode, errorMessage, UserError } from '../base/user-error.ts';

/** The most that a file written by a person may hold. The largest real skills are under 1 MB. */
export const MAX_TEXT_BYTES = 8 * 1024 * 1024;

export interface DecodedText {
  /** Without the byte order mark, and with U+FFFD in place of each invalid byte. Line ends are as they were. */
  readonly text: string;
  readonly bytes: Buffer;
  /** UTF-8, unless a byte order mark says otherwise. */
  readonly encoding: 'utf-8' | 'utf-16le' | 'utf-16be';
  readonly bom: boolean;
}

/** The WHATWG decode algorithm. The library's own decoders would add milliseconds to every start, so Node's is used. */
export function decodeText(bytes: Buffer): DecodedText {
  const marked = getBOMEncoding(bytes);
  const encoding = marked ?? 'utf-8';
  return { text: new TextDecoder(encoding).decode(bytes), bytes, encoding, bom: marked !== null };
}

export function encodeText(text: string, { encoding, bom }: Pick<DecodedText, 'encoding' | 'bom'>): Buffer {
  const bytes = Buffer.from(bom ? `\ufeff${text}` : text, encoding === 'utf-8' ? 'utf8' : 'utf16le');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}

/** The first line, from 1, that is not valid text: it has a NUL, or a byte that decoding replaced. Null when none. */
export function findInvalidLine(decoded: DecodedText): number | null {
  const { text, bytes } = decoded;
  const offset = text.search(encodeText(text, decoded).equals(bytes) ? /\0/ : /[\0\ufffd]/);
  return offset < 0 ? null : text.slice(0, offset).split('\n').length;
}

/** Call it before acting on a file's exact words or writing it back, since a replaced byte would change both. */
export function requireValidText(file: string, decoded: DecodedText): void {
  const line = findInvalidLine(decoded);
  if (line === null) return;
  throw new UserError(
    `${file}:${line}: this line is not valid ${decoded.encoding.toUpperCase()} text.`,
    'Save the file as UTF-8, then run this again. The file was not changed.',
  );
}

/** Null when there is no such file. */
export function readDecodedText(file: string, maxBytes: number = MAX_TEXT_BYTES): DecodedText | null {
  try {
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    if (!stats) return null;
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
    return decodeText(fs.readFileSync(file));
  } catch (error) {
    if (error instanceof UserError) throw error;
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return null;
    throw new UserError(`Cannot read ${file}: ${errorMessage(error)}`, 'Check that the file is yours to read.');
  }
}

/** Tolerates invalid bytes, as Claude Code does in a SKILL.md. Null when there is no such file. */
export function readText(file: string, maxBytes: number = MAX_TEXT_BYTES): string | null {
  return readDecodedText(file, maxBytes)?.text ?? null;
}

/** For files that people write for us, such as a suite or the config. Refuses one that is not valid text. */
export function readValidText(file: string, maxBytes: number = MAX_TEXT_BYTES): string | null {
  const decoded = readDecodedText(file, maxBytes);
  if (decoded) requireValidText(file, decoded);
  return decoded?.text ?? null;
}
