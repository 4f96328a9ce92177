import { expect, test } from 'vitest';
import { isTimeToStore } from '../../../src/engine/ingest/transaction-size.ts';

const MB = 2 ** 20;
const files = (count: number, megabytes: number, more = false) =>
  Array.from({ length: count }, () => ({ bytes: megabytes * MB, more }));

test.each([
  ['the first batch of an import', files(1, 1), 0, 1000, true],
  ['a batch in mid-import', files(1, 16), 500, 500, false],
  ['as many bytes as a transaction may hold', files(6, 16), 500, 500, true],
  ['as many files as a transaction may hold', files(800, 0.001), 500, 500, true],
  ['a part of a file that has more', files(1, 32, true), 500, 500, true],
  ['a batch near the end', files(1, 16), 980, 20, true],
])('whether to store %s at once', (_, unstored, stored, left, expected) => {
  expect(isTimeToStore(unstored, stored * MB, left * MB)).toBe(expected);
});
