import { stemOf, wordsIn } from '../../../core/base/keywords.ts';
import { isCorrection } from '../../../core/domain/correction.ts';
import { REDACTED } from '../../../core/redact/redact.ts';
import { type DraftPrompt, NEAR_MISSES_WANTED, PROMPTS_WANTED } from '../draft.ts';
import type { Material, PastRun } from './material.ts';

const LONGEST_PROMPT = 300;
/** Leaves room for the model's prompts, which test new wordings. */
const MOST_REAL = 7;
/** Replies within a conversation, which would make no sense as the first message of a new one. */
const FOLLOWS_ON = /^([/<\d[]|(yes|yeah|yep|no|nope|ok|okay|sure|and|also|but|then|same|go ahead|do it|continue)\b)/i;

const stemsIn = (text: string): Set<string> => new Set(wordsIn(text).map(stemOf));
const keyOf = (prompt: string): string =>
  prompt
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();

function standsAlone(request: string): boolean {
  const isWhole = request.length <= LONGEST_PROMPT && !request.includes(REDACTED);
  return isWhole && !FOLLOWS_ON.test(request) && !/(^|\s)\/[\w:-]+(\s|$)/.test(request) && keyOf(request).length >= 6;
}

/** Sorts usable requests by how many words they share with the skill's name and description. */
function ranked(requests: readonly string[], about: ReadonlySet<string>, leastShared: number): string[] {
  return requests
    .map((request) => request.trim().replace(/\s+/g, ' '))
    .filter(standsAlone)
    .map((request) => ({ request, shared: [...stemsIn(request)].filter((stem) => about.has(stem)).length }))
    .filter(({ shared }) => shared >= leastShared)
    .sort((a, b) => b.shared - a.shared)
    .map(({ request }) => request);
}

/** Real requests that should load the skill, and real ones on its subject that loaded another. */
export function realRequests(
  { name, description, runs, othersRequests }: Material,
  home: string,
): { should: string[]; shouldNot: string[] } {
  const about = stemsIn(`${name.replace(/^.*:/, '')} ${description}`);
  const accepted = runs.filter(({ ended, next }) => ended !== 'interrupted' && !isCorrection(next ?? ''));
  const by = (route: PastRun['route']): string[] =>
    accepted.filter((run) => run.route === route).map(({ request }) => request);
  const typed = by('typed')
    .map((request) => request.replace(/^\/\S+/, ''))
    .filter((words) => wordsIn(words).length >= 3);
  const hideHome = (request: string): string => (home.length > 1 ? request.replaceAll(home, '~') : request);
  return {
    should: [...ranked(by('model'), about, 0), ...ranked(typed, about, 2)].map(hideHome),
    shouldNot: ranked(othersRequests, about, 2).map(hideHome),
  };
}

/** The phrases quoted in a description, before and after it starts to say what the skill is not for. */
function quotedIn(description: string): [string[], string[]] {
  const [use = '', ...notFor] = description.split(/\b(?:do not|don['’]t|never) (?:use|trigger)|\bnot for\b/i);
  const quoted = (text: string): string[] =>
    [...text.matchAll(/["“]([^"“”]+ [^"“”]+?),?["”]/g)].map(([, phrase = '']) => phrase.trim());
  return [quoted(use), quoted(notFor.join(' '))];
}

type Lists<T> = { readonly should: readonly T[]; readonly shouldNot: readonly T[] };

/** Prefers real requests, and drops duplicates. */
export function choosePrompts(
  description: string,
  real: Lists<string>,
  proposed: Lists<string>,
  starter: Lists<string>,
): Lists<DraftPrompt> {
  const seen = new Set<string>();
  const from = (source: DraftPrompt['source'], prompts: readonly string[]): DraftPrompt[] =>
    prompts.flatMap((prompt) => {
      if (keyOf(prompt) === '' || seen.has(keyOf(prompt))) return [];
      seen.add(keyOf(prompt));
      return { prompt, source };
    });
  const [quoted, quotedAgainst] = quotedIn(description);
  const history = from('history', real.should);
  const should = [
    ...history.slice(0, MOST_REAL),
    ...from('model', proposed.should),
    ...history.slice(MOST_REAL),
    ...from('starter', starter.should),
    ...from('description', quoted),
  ];
  const misses = from('history', real.shouldNot);
  const shouldNot = [
    ...misses.slice(0, 2),
    ...from('model', proposed.shouldNot),
    ...misses.slice(2),
    ...from('starter', starter.shouldNot),
    ...from('description', quotedAgainst),
  ];
  return { should: should.slice(0, PROMPTS_WANTED.most), shouldNot: shouldNot.slice(0, NEAR_MISSES_WANTED.most) };
}
