import fs from 'node:fs';
import { digest } from '../../core/base/digest.ts';

const SAMPLE_BYTES = 1024;

/**
 * A hash of a file's first bytes and of those before an offset. If it changes, the file was replaced, not appended to.
 */
export function fingerprintFile(fd: number, offset: number): string {
  const length = Math.min(SAMPLE_BYTES, offset);
  const bytes = Buffer.alloc(2 * length);
  fs.readSync(fd, bytes, 0, length, 0);
  fs.readSync(fd, bytes, length, length, offset - length);
  return digest(bytes);
}
