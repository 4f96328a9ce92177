import * as z from 'zod/mini';

// Schemas for values as people type them. Each error message says what to write instead.

type Field<T> = z.ZodMiniType<T>;

export function preprocess<T>(convert: (value: unknown) => unknown, schema: Field<T>): Field<T> {
  return z.pipe(z.transform(convert), schema);
}

const lowerCase = (value: unknown): unknown => (typeof value === 'string' ? value.trim().toLowerCase() : value);

const textToNumber = (value: unknown): unknown =>
  typeof value === 'string' && /^\s*\d+(\.\d+)?\s*$/.test(value) ? Number(value) : value;

export function mappingField<Shape extends z.core.$ZodLooseShape>(
  shape: Shape,
): z.ZodMiniObject<Shape, z.core.$strict> {
  return z.strictObject(shape, `Write "key: value" pairs here. The keys are ${Object.keys(shape).join(', ')}.`);
}

/** YAML reads `id: 1` as a number. */
export const numberToText = (value: unknown): unknown => (typeof value === 'number' ? String(value) : value);

export function textValueField(fix: string): Field<string> {
  return preprocess(numberToText, z.string(fix).check(z.trim(), z.minLength(1, fix)));
}

export function enumField<const Word extends string>(...words: readonly Word[]): Field<Word> {
  return preprocess(lowerCase, z.enum(words, `Write one of ${words.join(', ')}.`));
}

export function integerField(min: number, max: number, fix: string): Field<number> {
  return preprocess(textToNumber, z.int(fix).check(z.gte(min, fix), z.lte(max, fix)));
}

export function numberField(min: number, max: number, fix: string): Field<number> {
  return preprocess(textToNumber, z.number(fix).check(z.gte(min, fix), z.lte(max, fix)));
}

const YES_OR_NO = new Map<unknown, boolean>(Object.entries({ true: true, yes: true, false: false, no: false }));

export const booleanField: Field<boolean> = preprocess(
  (value) => YES_OR_NO.get(lowerCase(value)) ?? value,
  z.boolean('Write true or false.'),
);

/** A single string is accepted as a list of one. */
export function listField<T>(item: Field<T>, fix: string): Field<T[]> {
  return preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(item, fix));
}
