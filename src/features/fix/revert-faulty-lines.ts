import { diffArrays } from 'diff';
import { REDACTED } from '../../core/redact/redact.ts';
import { splitUnindentedLines } from '../diagnose/passage.ts';

/** A larger edit did more than bring in the fault, and going back would lose the rest of it. */
const MAX_RESTORED_LINES = 8;

/** A run of lines that differs between two texts. */
export interface Hunk {
  /** Where `current` starts in the current text. */
  readonly start: number;
  readonly current: string[];
  readonly earlier: string[];
}

/** The parts of `current` that have one of these lines and that `earlier` had differently. */
export function findFaultyHunks(earlier: string, current: string, faulty: readonly string[]): Hunk[] {
  const hunks: Hunk[] = [];
  let [line, open]: [number, Hunk | null] = [0, null];
  for (const { value, added, removed } of diffArrays(earlier.trim().split('\n'), current.trimEnd().split('\n'))) {
    if (added || removed) {
      open ??= hunks[hunks.push({ start: line, current: [], earlier: [] }) - 1] as Hunk;
      open[added ? 'current' : 'earlier'].push(...value);
    } else open = null;
    if (!removed) line += value.length;
  }
  const wanted = faulty.flatMap(splitUnindentedLines);
  return hunks.filter((hunk) => hunk.current.flatMap(splitUnindentedLines).some((each) => wanted.includes(each)));
}

const countFences = (lines: readonly string[]): number => lines.filter((line) => /^\s*(```|~~~)/.test(line)).length;

/** A line that was added, and replaced none, is a step that its author wants. A stored text has lost its secrets. */
function isSafeToRestore({ current, earlier }: Hunk): boolean {
  return (
    earlier.some((line) => line.trim() !== '') &&
    Math.max(current.length, earlier.length) <= MAX_RESTORED_LINES &&
    countFences(current) % 2 === countFences(earlier) % 2 &&
    !earlier.some((line) => line.includes(REDACTED))
  );
}

/** Puts back the earlier lines in place of the faulty ones, and keeps every other edit. Null unless that is safe. */
export function restoreLines(earlier: string, current: string, faulty: readonly string[]): string | null {
  const lead = /^\s*\n/.exec(current)?.[0] ?? '';
  const text = current.slice(lead.length);
  const hunks = findFaultyHunks(earlier, text, faulty);
  if (hunks.length === 0 || !hunks.every(isSafeToRestore)) return null;
  const restore = (lines: string[], hunk: Hunk): string[] =>
    lines.toSpliced(hunk.start, hunk.current.length, ...hunk.earlier);
  return lead + hunks.reduceRight(restore, text.split('\n')).join('\n');
}
