import { distance } from 'fastest-levenshtein';

/** The known word that a mistyped one most likely stands for, if any is close. */
export function nearest(word: string, known: Iterable<string>): string | null {
  let best: string | null = null;
  let bestDistance = Math.max(2, Math.floor(word.length / 3)) + 1;
  for (const candidate of known) {
    const gap = distance(word.toLowerCase(), candidate.toLowerCase());
    if (gap < bestDistance) [best, bestDistance] = [candidate, gap];
  }
  return best;
}
