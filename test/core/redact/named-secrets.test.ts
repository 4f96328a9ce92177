import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadRedactor } from '../../../src/core/redact/redact.ts';
import { chosenPassword, fill, NAMES, PASSWORD_NAMES, SYNTAXES, VALUES } from './mixes.ts';

const redact = await loadRedactor();

/** The mixes in which the value was not masked whole, or something else was. */
function findMisses(names: readonly string[], makeValue: (seed: string) => string): string[] {
  return SYNTAXES.flatMap((syntax) =>
    names.flatMap((name) => {
      const clean = redact(`Before\n${fill(syntax, name, makeValue(syntax + name))}\nAfter`);
      return clean === `Before\n${fill(syntax, name, '[REDACTED]')}\nAfter` ? [] : [clean];
    }),
  );
}

test.each(Object.entries(VALUES))('a value of %s is masked under every name, in every syntax', (_, makeValue) => {
  expect(findMisses(NAMES, makeValue)).toEqual([]);
});

test('a password that a person chose is masked in every syntax', () => {
  expect(findMisses(PASSWORD_NAMES, chosenPassword)).toEqual([]);
});

test('the same values stay under ordinary names', () => {
  const names = ['commit', 'author', 'PUBLIC_KEY', 'cacheKey', 'tokenizer', 'SECRET_NAME', 'keyboard', 'passed'];
  const syntaxes = SYNTAXES.filter((syntax) => !syntax.includes('key'));
  const texts = syntaxes.flatMap((syntax) =>
    names.flatMap((name) => Object.values(VALUES).map((makeValue) => fill(syntax, name, makeValue(syntax)))),
  );
  expect(texts.filter((text) => redact(text) !== text)).toEqual([]);
});

test('a variable or a placeholder stays under a secret name', () => {
  const values = ['$DB_SECRET', '${{ secrets.DEPLOY }}', '********'];
  const texts = SYNTAXES.flatMap((syntax) => NAMES.flatMap((name) => values.map((value) => fill(syntax, name, value))));
  expect(texts.filter((text) => redact(text) !== text)).toEqual([]);
});

test('a very long value goes whole', () => {
  const value = VALUES['letters and digits']!('long').repeat(400);
  for (const syntax of ['NAME=VALUE', 'NAME = "VALUE"', '| NAME | VALUE |'])
    expect(redact(fill(syntax, 'token', value))).toBe(fill(syntax, 'token', '[REDACTED]'));
});

test('every secret of many in one text goes, and redacting again changes nothing', () => {
  const mix = fc.tuple(
    fc.constantFrom(...SYNTAXES),
    fc.constantFrom(...NAMES),
    fc.constantFrom(...Object.values(VALUES)),
  );
  const holds = fc.property(fc.array(mix, { minLength: 2 }), (mixes) => {
    const values = mixes.map(([syntax, name, makeValue]) => makeValue(syntax + name));
    const clean = redact(mixes.map(([syntax, name], index) => fill(syntax, name, values[index]!)).join('\n'));
    expect(values.filter((value) => clean.includes(value))).toEqual([]);
    expect(redact(clean)).toBe(clean);
  });
  fc.assert(holds, { seed: 3, numRuns: 500 });
});
