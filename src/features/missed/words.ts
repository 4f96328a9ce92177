import { extractKeywords, stemWord } from '../../core/base/keywords.ts';
import { memoize } from '../../core/base/memoize.ts';

export interface Word {
  readonly start: number;
  readonly end: number;
  /** The same for all forms of the word. Null for one that says nothing about a job, such as "the" or a number. */
  readonly stem: string | null;
}

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
/** An address or a path is one item, which is no keyword. */
const ITEM = /https?:[!-~]+|[\w.~-]*(?:\/[\w.-]+){2,}|[\p{L}\p{M}\p{N}]+(?:['’]\p{L}+)?/gu;
/** Japanese writes its particles and endings in hiragana. */
const NO_KEYWORD = /[\d/'’]|^\p{sc=Hiragana}+$|^\P{sc=Han}$/u;
/** Korean joins particles and endings to a word, and most of its nouns have two syllables. */
const KOREAN_STEM = /^(\p{sc=Hangul}{2}|[a-z]+(?=\p{sc=Hangul}))/u;
/** English words that are common in prompts, and so missing from the stop words for descriptions. */
const SMALL_TALK = /^(we|us|our|me|my|please|ok|okay|yes|now|just|could|would|again)$/;
const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });

const toStem = memoize((word: string): string | null => {
  const plain = word.normalize('NFKC').toLowerCase();
  if (NO_KEYWORD.test(plain) || SMALL_TALK.test(plain)) return null;
  if (UNSPACED.test(plain)) return plain;
  return KOREAN_STEM.exec(plain)?.[0] ?? (extractKeywords(plain).length === 0 ? null : stemWord(plain));
});

/** The segmenter is slow, so it only gets the scripts that put no spaces between words. */
export function splitWords(text: string): Word[] {
  const words: Word[] = [];
  const add = (word: string, start: number): unknown =>
    words.push({ start, end: start + word.length, stem: toStem(word) });
  for (const { 0: item, index } of text.matchAll(ITEM)) {
    if (!UNSPACED.test(item)) add(item, index);
    else for (const part of segmenter.segment(item)) add(part.segment, index + part.index);
  }
  return words;
}

export function listStems(text: string): Set<string> {
  return new Set(splitWords(text).flatMap(({ stem }) => stem ?? []));
}
