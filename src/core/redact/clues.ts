import { groupBy } from '../base/maps.ts';
import type { Span } from './assigned-value.ts';
import { PASSWORD_FLAGS } from './command-passwords.ts';
import { NAME_STEMS } from './secret-names.ts';
import { SECRET_PATTERNS } from './secret-patterns.ts';

/** The places in a text that the rules have to look at, in order. A clue may be false, but none is missed. */
export interface Clues {
  /** Where one of `NAME_STEMS` starts. */
  readonly stems: number[];
  /** Where one of `PASSWORD_FLAGS` starts. */
  readonly flags: number[];
  /** The marks of `SECRET_PATTERNS` that occur. */
  readonly marks: string[];
  /** The words that are long enough to be a token. */
  readonly longWords: Span[];
}

/** An access token has at least this many letters, digits, `_` and `-` in a row. Ordinary words rarely do. */
const MIN_TOKEN_LENGTH = 20;

const listBytes = (pattern: RegExp): Uint8Array =>
  Uint8Array.from({ length: 256 }, (_, byte) => Number(pattern.test(String.fromCharCode(byte))));
const IN_TOKEN = listBytes(/[\w-]/);
const IN_WORD = listBytes(/[\w.+/=-]/);

interface Keyword {
  readonly kind: 'stems' | 'flags' | 'marks';
  readonly word: string;
  readonly bytes: Uint8Array;
}

const toKeywords = (kind: Keyword['kind'], words: readonly string[]): Keyword[] =>
  [...new Set(words)].map((word) => ({ kind, word, bytes: Uint8Array.from(Buffer.from(word), (byte) => byte | 0x20) }));

/** A 15-bit hash of the three bytes from `at`. Setting the bit 0x20 makes a letter lower case. */
function hashThree(text: Uint8Array, at: number): number {
  return (
    (((text[at] as number) << 10) ^ (((text[at + 1] as number) | 0x20) << 5) ^ ((text[at + 2] as number) | 0x20)) &
    0x7fff
  );
}

const KEYWORDS = groupBy(
  [
    ...toKeywords('stems', NAME_STEMS),
    ...toKeywords('flags', PASSWORD_FLAGS),
    ...toKeywords(
      'marks',
      SECRET_PATTERNS.flatMap(({ marks }) => marks),
    ),
  ],
  ({ bytes }) => hashThree(bytes, 0),
);
const IS_KEYWORD_HASH = new Uint8Array(0x8000);
for (const hash of KEYWORDS.keys()) IS_KEYWORD_HASH[hash] = 1;

/** Where the next keyword may start, or -1. It rolls `hashThree` along. A call or a module's variable in this loop doubles its time. */
function findCandidate(text: Uint8Array, from: number, length: number, isKeywordHash: Uint8Array): number {
  let hash = ((text[from] as number) << 5) ^ ((text[from + 1] as number) | 0x20);
  for (let at = from + 2; at < length; at++) {
    hash = ((hash << 5) ^ ((text[at] as number) | 0x20)) & 0x7fff;
    if (isKeywordHash[hash] === 1) return at - 2;
  }
  return -1;
}

function addKeywords(clues: Clues, text: Uint8Array, length: number): void {
  const findNext = (from: number): number => findCandidate(text, from, length, IS_KEYWORD_HASH);
  for (let at = findNext(0); at >= 0; at = findNext(at + 1)) {
    for (const { kind, word, bytes } of KEYWORDS.get(hashThree(text, at)) ?? []) {
      let same = 0;
      while (same < bytes.length && ((text[at + same] as number) | 0x20) === bytes[same]) same++;
      if (same < bytes.length) continue;
      if (kind !== 'marks') clues[kind].push(at);
      else if (!clues.marks.includes(word)) clues.marks.push(word);
    }
  }
}

/** It checks each stretch from its end, and so looks at only about one byte in five. */
function findLongWords(text: Uint8Array, length: number, inToken: Uint8Array, minLength: number): Span[] {
  const words: Span[] = [];
  for (let last = minLength - 1; last < length; ) {
    let start = last;
    while (start > last - minLength && inToken[text[start] as number] === 1) start--;
    if (start > last - minLength) {
      last = start + minLength;
      continue;
    }
    let end = last;
    while (start >= 0 && IN_WORD[text[start] as number] === 1) start--;
    while (end < length && IN_WORD[text[end] as number] === 1) end++;
    words.push({ start: start + 1, end });
    last = end + minLength;
  }
  return words;
}

const reusedBuffer = Buffer.allocUnsafe(2 ** 17);

/**
 * Every imported text comes through here, and a pattern for each rule takes three times as long. It reads the low byte of
 * each character, which keeps the positions, and in other scripts only adds false clues.
 */
export function findClues(text: string): Clues {
  const bytes = text.length < reusedBuffer.length ? reusedBuffer : Buffer.allocUnsafe(text.length + 1);
  const length = bytes.write(text, 'latin1');
  // No keyword has this byte, so none runs on into an earlier text.
  bytes[length] = 0xff;
  const clues = {
    stems: [],
    flags: [],
    marks: [],
    longWords: findLongWords(bytes, length, IN_TOKEN, MIN_TOKEN_LENGTH),
  };
  addKeywords(clues, bytes, length);
  return clues;
}
