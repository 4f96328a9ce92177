import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_LINE_BYTES, parseJsonLine, readJsonLines } from '../../../src/core/system/json-lines.ts';
import { newHome } from '../../support/home.ts';

function read(text: string) {
  const fd = fs.openSync(newHome().write('lines.jsonl', text), 'r');
  const lines: unknown[] = [];
  const offset = readJsonLines(
    fd,
    0,
    Buffer.byteLength(text),
    (line) => lines.push(line.unreadable || line.records) > 0,
  );
  fs.closeSync(fd);
  return { lines, offset };
}

test('a line longer than the read buffer is whole, and one over the limit is skipped and counted', () => {
  const long = 'é'.repeat(1_500_000);
  const text = `{"a":"${long}"}\n{"b":"${'x'.repeat(MAX_LINE_BYTES)}"}\n{"c":1}\n`;
  expect(read(text)).toEqual({ lines: [[{ a: long }], true, [{ c: 1 }]], offset: Buffer.byteLength(text) });
});

test('the offset stops before a torn last line', () => {
  expect(read('{"a":1}\n{"b":{"c":2}')).toEqual({ lines: [[{ a: 1 }]], offset: 8 });
});

test('whole records are saved from a line that they share, even with a torn one', () => {
  const record = fc
    .dictionary(fc.lorem({ maxCount: 1 }), fc.jsonValue(), { minKeys: 1 })
    .map((value) => JSON.stringify(value));
  fc.assert(
    fc.property(record, record, (first, last) => {
      const records = [JSON.parse(first), JSON.parse(last)];
      expect(parseJsonLine(first + last)).toEqual({ records, unreadable: false });
      expect(parseJsonLine(`${first}{"ts":"2026-${last}`)).toEqual({ records, unreadable: true });
    }),
    { seed: 3, numRuns: 500 },
  );
});
