/** One result of a simulation, with the bound that it must stay within, if any. */
export interface Figure {
  readonly name: string;
  readonly value: number;
  readonly unit: '%' | 'runs';
  readonly atMost?: number;
  readonly atLeast?: number;
}

export function isWithinBound({ value, atMost = value, atLeast = value }: Figure): boolean {
  return value <= atMost && value >= atLeast;
}
