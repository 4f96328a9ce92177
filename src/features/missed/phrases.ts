import { getOrCreate } from '../../core/base/maps.ts';
import { countSessions, type PastRequest, type RequestHistory, weighWords } from './request-history.ts';
import { splitWords } from './words.ts';

const MAX_PHRASES = 4;
const MAX_WORDS = 5;
const ONE_CLAUSE = /^[\p{L}\p{M} '’-]+$/u;

interface Phrase {
  readonly text: string;
  readonly keywords: number;
  readonly requests: Set<PastRequest>;
}

const fold = (text: string): string => text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ');

export function containsPhrase(text: string, phrase: string): boolean {
  return fold(text).includes(fold(phrase));
}

/** Every stretch of a few words that starts and ends with a word of the job. */
function listCandidates(history: RequestHistory, requests: readonly PastRequest[]): Phrase[] {
  const weigh = weighWords(history, requests);
  const phrases = new Map<string, Phrase>();
  for (const request of requests) {
    const words = splitWords(request.text).map((word) => ({
      ...word,
      tells: word.stem !== null && weigh(word.stem).isTelling,
    }));
    for (const [position, first] of words.entries()) {
      let keywords = 0;
      for (const last of first.tells ? words.slice(position, position + MAX_WORDS) : []) {
        const text = request.text.slice(first.start, last.end);
        if (!last.tells || !ONE_CLAUSE.test(text)) continue;
        keywords++;
        getOrCreate(phrases, fold(text), () => ({ text, keywords, requests: new Set() })).requests.add(request);
      }
    }
  }
  return [...phrases.values()];
}

/**
 * The few phrases that cover most of these prompts, apart from those that `known` has. Each was used in two sessions,
 * so a name or a detail of one task is not among them.
 */
export function findCommonPhrases(history: RequestHistory, requests: readonly PastRequest[], known = ''): string[] {
  const candidates = listCandidates(history, requests).filter(
    (phrase) => countSessions([...phrase.requests]) >= 2 && !containsPhrase(known, phrase.text),
  );
  const left = new Set(requests);
  const chosen: string[] = [];
  // A single word makes a poor trigger, so it is taken only where no longer phrase is left.
  const rate = ({ keywords, requests: covered }: Phrase): number =>
    [...covered].filter((request) => left.has(request)).length * (keywords === 1 ? 0.001 : Math.sqrt(keywords));
  while (chosen.length < MAX_PHRASES) {
    const [best] = candidates.map((phrase) => ({ phrase, rating: rate(phrase) })).sort((a, b) => b.rating - a.rating);
    if (!best || best.rating === 0 || (best.phrase.keywords === 1 && chosen.length > 0)) break;
    chosen.push(best.phrase.text);
    for (const request of best.phrase.requests) left.delete(request);
  }
  return chosen;
}
