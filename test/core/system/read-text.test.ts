import { expect, test } from 'vitest';
import { decodeText, encodeText, findInvalidLine } from '../../../src/core/system/read-text.ts';

const TEXT = 'café\r\n上海 \ufffd 🎉\n';

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a byte order mark', Buffer.from(`\ufeff${TEXT}`)],
  ['UTF-16LE', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\ufeff${TEXT}`, 'utf16le').swap16()],
])('%s is valid, and is written back to the byte', (_, bytes) => {
  const decoded = decodeText(bytes);
  expect(decoded.text).toBe(TEXT);
  expect(findInvalidLine(decoded)).toBeNull();
  expect(encodeText(decoded.text, decoded)).toEqual(bytes);
});

test('a stray byte does not change how the rest of the file is read', () => {
  expect(decodeText(Buffer.concat([Buffer.from([0x92]), Buffer.from('terminé')])).text).toBe('\ufffdterminé');
});

test.each([
  ['Latin-1', Buffer.from('a\ncafé', 'latin1'), 2],
  ['UTF-16 with no byte order mark', Buffer.from('a\nb', 'utf16le'), 1],
  ['UTF-16 cut in the middle of a character', Buffer.from('\ufeffa\nb', 'utf16le').subarray(0, -1), 2],
])('finds the invalid line in %s', (_, bytes, line) => {
  expect(findInvalidLine(decodeText(bytes))).toBe(line);
});
