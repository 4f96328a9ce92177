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

/** By their first byte. Setting the bit 0x20 makes a letter lower case. */
const KEYWORDS = groupBy(
  [
    ...toKeywords('stems', NAME_STEMS),
    ...toKeywords('flags', PASSWORD_FLAGS),
    ...toKeywords(
      'marks',
      SECRET_PATTERNS.flatMap(({ marks }) => marks),
    ),
  ],
  ({ bytes }) => bytes[0] as number,
);

/*
 * The text is searched two bytes at a time. A keyword's first three bytes lie in two such pairs, as `ke|y.` or as `.k|ey`.
 * For each of those two ways, a group of keywords has a bit that is set for the pairs that can come first and second.
 */
const [FIRST_PAIRS, SECOND_PAIRS] = [new Int32Array(0x6000), new Int32Array(0x6000)];
/** The mask leaves out each byte's case and its highest bit. */
const toPair = (first: number, second: number): number => ((second << 8) | first) & 0x5f5f;

for (const [index, group] of [...KEYWORDS.values()].entries()) {
  const [even, odd] = [1 << (index % 16), 1 << (16 + (index % 16))];
  const allow = (pairs: Int32Array, pair: number, bit: number): void => {
    pairs[pair] = (pairs[pair] as number) | bit;
  };
  for (const { bytes } of group) {
    const [a = 0, b = 0, c = 0] = bytes;
    allow(FIRST_PAIRS, toPair(a, b), even);
    allow(SECOND_PAIRS, toPair(b, c), odd);
    for (let any = 0; any < 0x60; any++) {
      allow(SECOND_PAIRS, toPair(c, any), even);
      allow(FIRST_PAIRS, toPair(any, a), odd);
    }
  }
}

/** The next pair in which a keyword may start, or -1. A call or a module's variable in this loop doubles its time. */
function findCandidate(text: DataView, from: number, length: number, first: Int32Array, second: Int32Array): number {
  let open = 0;
  for (let at = from; at < length; at += 4) {
    const pairs = text.getInt32(at, true);
    const pair = pairs & 0x5f5f;
    const next = (pairs >> 16) & 0x5f5f;
    if ((open & (second[pair] as number)) !== 0) return at - 2;
    if (((first[pair] as number) & (second[next] as number)) !== 0) return at;
    open = first[next] as number;
  }
  return -1;
}

function addKeywordsAt(clues: Clues, text: Uint8Array, at: number): void {
  const keywords = KEYWORDS.get((text[at] as number) | 0x20);
  if (keywords === undefined) return;
  for (const { kind, word, bytes } of keywords) {
    let same = 1;
    while (same < bytes.length && ((text[at + same] as number) | 0x20) === bytes[same]) same++;
    if (same < bytes.length) continue;
    if (kind !== 'marks') clues[kind].push(at);
    else if (!clues.marks.includes(word)) clues.marks.push(word);
  }
}

function addKeywords(clues: Clues, { bytes, view }: TextBuffer, length: number): void {
  for (let from = 0; ; ) {
    const at = findCandidate(view, from, length, FIRST_PAIRS, SECOND_PAIRS);
    if (at < 0) return;
    addKeywordsAt(clues, bytes, at);
    addKeywordsAt(clues, bytes, at + 1);
    from = at + 2;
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

interface TextBuffer {
  readonly bytes: Buffer;
  readonly view: DataView;
}

function createBuffer(size: number): TextBuffer {
  // The search reads up to three bytes past the text.
  const bytes = Buffer.allocUnsafeSlow(size + 3);
  return { bytes, view: new DataView(bytes.buffer) };
}

const REUSED_LENGTH = 2 ** 17;
const reusedBuffer = createBuffer(REUSED_LENGTH);

/**
 * Every imported text comes through here, and a pattern for each rule takes three times as long. It reads the low byte of
 * each character, which keeps the positions, and in other scripts only adds false clues.
 */
export function findClues(text: string): Clues {
  const buffer = text.length <= REUSED_LENGTH ? reusedBuffer : createBuffer(text.length);
  const { bytes } = buffer;
  const length = bytes.write(text, 'latin1');
  // No keyword has this byte, so none runs on into an earlier text.
  bytes[length] = 0xff;
  const clues = {
    stems: [],
    flags: [],
    marks: [],
    longWords: findLongWords(bytes, length, IN_TOKEN, MIN_TOKEN_LENGTH),
  };
  addKeywords(clues, buffer, length);
  return clues;
}
