import { distance } from 'fastest-levenshtein';

/** The known word that is closest to a mistyped one, for "Did you mean". Null when none is close. */
export function findClosestWord(word: string, known: Iterable<string>): string | null {
  let best: string | null = null;
  let bestDistance = Math.max(2, Math.floor(word.length / 3)) + 1;
  for (const candidate of known) {
    const gap = distance(word.toLowerCase(), candidate.toLowerCase());
    if (gap < bestDistance) [best, bestDistance] = [candidate, gap];
  }
  return best;
}
