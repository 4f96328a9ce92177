/** Common English words, and words that nearly every skill description uses. */
const STOP_WORDS = new Set(
  `a about across after all also an and any are as at be been before being between both but by can do does each for
  from has have how if in including into is it its like may more must need needs no not of on one only or other over
  per should so some such than that the their them then there these they this those through to up via was what when
  whenever where whether which while who will with within without you your
  use uses used using user users ask asks asked asking want wants says mentions trigger triggers triggered invoke skill
  skills claude help helps helping provide provides guide covers master comprehensive best practices effective proper
  implement implements implementing build builds building create creates creating work works working set setting`.split(
    /\s+/,
  ),
);

/** A rough stemmer: "reviews", "reviewing" and "reviewed" give the same result. */
export function stemWord(word: string): string {
  const stem = word
    .replace(/ies$/, 'y')
    .replace(/(?<=[^su])s$/, '')
    .replace(/(?<=.{3})(ing|ed|ation|ion|ment|er)$/, '')
    .replace(/(?<=.{3})(ate|at|e)$/, '');
  return stem.replace(/([b-df-hj-np-tv-z])\1$/, '$1');
}

/** The words of a text in lower case, without stop words. */
export function extractKeywords(text: string): string[] {
  const plain = text.normalize('NFKC').toLowerCase();
  // Chinese and Japanese put no spaces between words, so each pair of adjacent characters counts as a word.
  const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]+/gu;
  const pairs = (plain.match(unspaced) ?? []).flatMap((run) => [...run.slice(1)].map((_, at) => run.slice(at, at + 2)));
  const spaced = plain.replace(unspaced, ' ').match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}+#]+/gu) ?? [];
  return [...pairs, ...spaced.filter((word) => !STOP_WORDS.has(word))];
}

/** How many of a text's keywords share their stem with a keyword of `other`. */
export function countSharedKeywords(text: string, other: string): number {
  const stems = new Set(extractKeywords(other).map(stemWord));
  return [...new Set(extractKeywords(text).map(stemWord))].filter((stem) => stems.has(stem)).length;
}
