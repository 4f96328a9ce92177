// Tells whether a report quotes erased text, however it was cut, wrapped or escaped.

import { isRecord } from '../../../core/base/json.ts';
import type { Turn } from '../../../core/domain/turn.ts';
import { decompressJson } from '../compress-json.ts';
import type { Store } from '../store.ts';
import { LISTED, PLACES_WITH_TEXT, selectColumn } from './erase-rows.ts';

/** Next to a run's id, this many words in a row are a quote, and so is the whole of a shorter line. */
const PHRASE_WORDS = 3;
/** With no id near, a quote has to be longer not to be chance. */
const TELLING_WORDS = 6;
const TELLING_LENGTH = 16;

export interface QuoteTests {
  /** Whether a text has a phrase from the turns, or from what was said about their runs. */
  hasPhrase(text: string): boolean;
  /** Whether it has enough of the user's own words to be a quote, even if it names no run. */
  hasUserWords(text: string): boolean;
}

export function withoutCommand(request: string): string {
  return request.trim().replace(/^\/[^\s/]+(\s+|$)/, '');
}

function toWords(text: string): string[] {
  const plain = text.replace(/&#?\w+;|\\u[\da-f]{4}|\\[nrt]/g, ' ').toLowerCase();
  // Scripts with no spaces count each character as a word.
  return plain.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{N}]+/gu) ?? [];
}

function createPhraseTest(texts: readonly string[], size: number, minLength: number): (text: string) => boolean {
  const phrases = new Set<string>();
  for (const words of texts.flatMap((text) => text.split('\n')).map(toWords)) {
    for (let at = 0; at <= Math.max(0, words.length - size); at++) {
      const phrase = words.slice(at, at + size).join(' ');
      if (words.length >= size || phrase.length >= minLength) phrases.add(phrase);
    }
  }
  return (text) =>
    phrases.size > 0 &&
    toWords(text).some((_word, at, words) =>
      words.slice(at, at + size).some((_last, count, next) => phrases.has(next.slice(0, count + 1).join(' '))),
    );
}

function listStrings(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return Array.isArray(value) || isRecord(value) ? Object.values(value).flatMap(listStrings) : [];
}

/** The plain history that other tables hold about these turns or runs, such as a judge's reasons. */
function listPlainHistory(store: Store, link: 'turn' | 'run', ids: readonly string[]): string[] {
  return PLACES_WITH_TEXT.filter((place) => place.holds === 'history' && place[link]).flatMap((place) =>
    Object.entries(place.text ?? {}).flatMap(([name, column]) => {
      const sql = `select ${name} from ${place.table} where ${place[link]} in ${LISTED} and ${name} <> ''`;
      return column?.format === 'plain' ? selectColumn(store, sql, JSON.stringify(ids)) : [];
    }),
  );
}

/** Call it before the turns are erased. With no `runs`, only the user's words are kept, which a project's size needs. */
export function createQuoteTests(store: Store, turns: readonly string[], runs: readonly string[]): QuoteTests {
  const [byUser, others] = [listPlainHistory(store, 'turn', turns), listPlainHistory(store, 'run', runs)];
  const contents = store.statement<Buffer>(`select content from turns where id in ${LISTED}`).pluck();
  for (const content of contents.iterate(JSON.stringify(turns))) {
    const { request = '', before = '', steps = [], agent, promptBy } = decompressJson<Partial<Turn>>(content);
    (agent || promptBy ? others : byUser).push(withoutCommand(request));
    others.push(before);
    for (const step of steps) {
      if (step.kind === 'user') byUser.push(step.text);
      else if (step.kind === 'tool' && step.blocked?.by === 'user') byUser.push(step.blocked.reason);
      if (runs.length === 0 || step.kind === 'load') continue;
      others.push(
        ...(step.kind === 'tool' ? listStrings([step.input, step.output, step.blocked?.reason]) : [step.text]),
      );
    }
  }
  return {
    hasPhrase: createPhraseTest(runs.length === 0 ? [] : [...byUser, ...others], PHRASE_WORDS, 1),
    hasUserWords: createPhraseTest(byUser, TELLING_WORDS, TELLING_LENGTH),
  };
}
