import * as z from 'zod/mini';

// Schemas for values as people type them. Each error message says what to write instead.

type Field<T> = z.ZodMiniType<T>;

function tidied<T>(tidy: (value: unknown) => unknown, schema: Field<T>): Field<T> {
  return z.pipe(z.transform(tidy), schema);
}

const lowerCase = (value: unknown): unknown => (typeof value === 'string' ? value.trim().toLowerCase() : value);

const numeric = (value: unknown): unknown =>
  typeof value === 'string' && /^\s*\d+(\.\d+)?\s*$/.test(value) ? Number(value) : value;

export function mapping<Shape extends z.core.$ZodLooseShape>(shape: Shape): z.ZodMiniObject<Shape, z.core.$strict> {
  return z.strictObject(shape, `Write "key: value" pairs here. The keys are ${Object.keys(shape).join(', ')}.`);
}

/** YAML reads `id: 1` as a number. */
export function someText(fix: string): Field<string> {
  const text = z.string(fix).check(z.trim(), z.minLength(1, fix));
  return tidied((value) => (typeof value === 'number' ? String(value) : value), text);
}

export function oneOf<const Word extends string>(...words: readonly Word[]): Field<Word> {
  return tidied(lowerCase, z.enum(words, `Write one of ${words.join(', ')}.`));
}

export function wholeNumber(least: number, most: number, fix: string): Field<number> {
  return tidied(numeric, z.int(fix).check(z.gte(least, fix), z.lte(most, fix)));
}

export function numberFrom(least: number, most: number, fix: string): Field<number> {
  return tidied(numeric, z.number(fix).check(z.gte(least, fix), z.lte(most, fix)));
}

const YES_OR_NO = new Map<unknown, boolean>([
  ['true', true],
  ['yes', true],
  ['false', false],
  ['no', false],
]);

export const yesOrNo: Field<boolean> = tidied(
  (value) => YES_OR_NO.get(lowerCase(value)) ?? value,
  z.boolean('Write true or false.'),
);

/** A lone text stands for a list of one. */
export function listOf<T>(item: Field<T>, fix: string): Field<T[]> {
  return tidied((value) => (typeof value === 'string' ? [value] : value), z.array(item, fix));
}
