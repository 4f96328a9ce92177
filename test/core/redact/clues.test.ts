import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findClues } from '../../../src/core/redact/clues.ts';
import { PASSWORD_FLAGS } from '../../../src/core/redact/command-passwords.ts';
import { loadRedactor } from '../../../src/core/redact/redact.ts';
import { NAME_STEMS } from '../../../src/core/redact/secret-names.ts';
import { SECRET_PATTERNS } from '../../../src/core/redact/secret-patterns.ts';

const redact = await loadRedactor();
const marks = SECRET_PATTERNS.flatMap((entry) => entry.marks);
const around = fc.string({ unit: 'binary', maxLength: 30 });
const inAnyCase = (words) => fc.mixedCase(fc.constantFrom(...words));

test.each([
  ['stems', NAME_STEMS],
  ['flags', PASSWORD_FLAGS],
])('all %s are found at their position, in any case and beside any script', (kind, words) => {
  fc.assert(
    fc.property(around, inAnyCase(words), around, (before, word, after) => {
      expect(findClues(before + word + after)[kind]).toContain(before.length);
    }),
  );
});

test('every mark is found, in any case and beside any script', () => {
  fc.assert(
    fc.property(around, inAnyCase(marks), around, (before, mark, after) => {
      expect(findClues(before + mark + after).marks).toContain(mark.toLowerCase());
    }),
  );
});

test('a word is long from 20 characters, and includes the dots and slashes around it', () => {
  const text = `${'a'.repeat(19)} x.${'b'.repeat(20)}/y`;
  expect(findClues(text).longWords).toEqual([{ start: 20, end: text.length }]);
});

test('a text does not inherit the end of a longer one before it', () => {
  findClues('the secret');
  expect(findClues('the sec').stems).toEqual([]);
});

test('a secret at the end of a very long text is redacted', () => {
  const filler = '日本語 and more words. '.repeat(20_000);
  expect(redact(`${filler}DB_PASSWORD=c0rrect-horse`)).toBe(`${filler}DB_PASSWORD=[REDACTED]`);
});
