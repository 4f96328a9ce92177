export interface Line {
  /** From 1, in the whole file. */
  readonly number: number;
  readonly text: string;
}

/** Longer lines are cut: they are data, and some patterns take quadratic time. */
const MAX_LINE_LENGTH = 20_000;

export function splitNumberedLines(text: string, first: number = 1): Line[] {
  return text.split('\n').map((line, index) => ({ number: first + index, text: line.slice(0, MAX_LINE_LENGTH) }));
}
