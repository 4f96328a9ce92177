import { InvalidArgumentError } from 'commander';

export function wholeNumberParser(min: number, max: number = Number.MAX_SAFE_INTEGER): (value: string) => number {
  return (value) => {
    if (/^\d+$/.test(value) && Number(value) >= min && Number(value) <= max) return Number(value);
    const range = max === Number.MAX_SAFE_INTEGER ? `, ${min} or more` : ` from ${min} to ${max}`;
    throw new InvalidArgumentError(`Give a whole number${range}.`);
  };
}

export function parseDollars(value: string): number {
  if (/^\$?(\d+\.?\d*|\.\d+)$/.test(value)) return Number(value.replace('$', ''));
  throw new InvalidArgumentError('Give an amount of US dollars, such as 2.50.');
}

/** A parser for a flag that may be given several times. */
export function collectRepeated(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}
