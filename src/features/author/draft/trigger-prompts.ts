import { countSharedKeywords, extractKeywords } from '../../../core/base/keywords.ts';
import type { TriggerPrompts } from '../../../core/domain/suite.ts';
import { REDACTED } from '../../../core/redact/redact.ts';
import { hasComplaint } from './complaints.ts';
import type { DraftInputs, PastRun } from './inputs.ts';
import { type DraftPrompt, NEAR_MISSES_WANTED, PROMPTS_WANTED, type SuiteDraft } from './result.ts';

export const NO_PROMPTS = { should: [], shouldNot: [] };
const MAX_PROMPT_LENGTH = 300;
/** Of each list. More than are wanted, since the model may reject some. */
const MAX_CANDIDATES = 15;
/** How many real requests come before the model's prompts, which test new wordings. */
const REAL_PROMPTS_FIRST = { should: 7, shouldNot: 2 };
/** Replies within a conversation, which would make no sense as the first message of a new one. */
const FOLLOW_UP = /^([/<\d[]|(yes|yeah|yep|no|nope|ok|okay|sure|and|also|but|then|same|go ahead|do it|continue)\b)/i;

const normalizePrompt = (prompt: string): string =>
  prompt
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();

export function isFollowUp(request: string): boolean {
  return FOLLOW_UP.test(request);
}

export function hideHome(request: string, home: string): string {
  return home.length > 1 ? request.replaceAll(home, '~') : request;
}

function isSelfContained(request: string): boolean {
  if (request.length > MAX_PROMPT_LENGTH || normalizePrompt(request).length < 6) return false;
  return !request.includes(REDACTED) && !isFollowUp(request) && !/(^|\s)\/[\w:-]+(\s|$)/.test(request);
}

/** Sorts usable requests by how many words they share with the skill's name and description. */
function rankRequests(requests: readonly string[], about: string, leastShared: number): string[] {
  return requests
    .map((request) => request.trim().replace(/\s+/g, ' '))
    .filter(isSelfContained)
    .map((request) => ({ request, shared: countSharedKeywords(request, about) }))
    .filter(({ shared }) => shared >= leastShared)
    .sort((a, b) => b.shared - a.shared)
    .map(({ request }) => request);
}

/** Real requests that should load the skill, and real ones on its subject that loaded another. */
export function findRealRequests(inputs: DraftInputs, home: string): TriggerPrompts {
  const { name, description, runs, otherSkillRequests } = inputs;
  const about = `${name.replace(/^.*:/, '')} ${description}`;
  const accepted = runs.filter(
    (run) =>
      run.ended !== 'interrupted' &&
      !run.requestBy &&
      !hasComplaint(run) &&
      !run.incidents?.some(({ kind }) => kind === 'misfit'),
  );
  const by = (route: PastRun['route']): string[] =>
    accepted.filter((run) => run.route === route).map(({ request }) => request);
  const typed = by('typed')
    .map((request) => request.replace(/^\/\S+/, ''))
    .filter((words) => extractKeywords(words).length >= 3);
  const shortlist = (requests: readonly string[]): string[] =>
    [...new Set(requests)].slice(0, MAX_CANDIDATES).map((request) => hideHome(request, home));
  return {
    should: shortlist([...rankRequests(by('model'), about, 0), ...rankRequests(typed, about, 2)]),
    shouldNot: shortlist(rankRequests(otherSkillRequests, about, 2)),
  };
}

/** Splits off the real requests that the model rejected. */
export function rejectRequests(
  real: TriggerPrompts,
  named: readonly string[],
): { readonly kept: TriggerPrompts; readonly rejected: string[] } {
  const rejected = [...real.should, ...real.shouldNot].filter((request) =>
    named.map(normalizePrompt).includes(normalizePrompt(request)),
  );
  const keep = (list: readonly string[]): string[] => list.filter((request) => !rejected.includes(request));
  return { kept: { should: keep(real.should), shouldNot: keep(real.shouldNot) }, rejected };
}

/** The phrases quoted in a description, before and after it starts to say what the skill is not for. */
function quotedPhrases(description: string): [string[], string[]] {
  const [use = '', ...notFor] = description.split(/\b(?:do not|don['’]t|never) (?:use|trigger)|\bnot for\b/i);
  const quoted = (text: string): string[] =>
    [...text.matchAll(/["“]([^"“”]+ [^"“”]+?),?["”]/g)].map(([, phrase = '']) => phrase.trim());
  return [quoted(use), quoted(notFor.join(' '))];
}

/** Prefers real requests, and drops duplicates. It adds only what `existing` lacks and has room for. */
export function chooseTriggerPrompts(
  description: string,
  real: TriggerPrompts,
  proposed: TriggerPrompts,
  starter: TriggerPrompts = NO_PROMPTS,
  existing: TriggerPrompts = NO_PROMPTS,
): Pick<SuiteDraft, 'should' | 'shouldNot'> {
  const seen = new Set([...existing.should, ...existing.shouldNot].map(normalizePrompt));
  const from = (source: DraftPrompt['source'], prompts: readonly string[]): DraftPrompt[] =>
    prompts.flatMap((prompt) => {
      if (normalizePrompt(prompt) === '' || seen.has(normalizePrompt(prompt))) return [];
      seen.add(normalizePrompt(prompt));
      return { prompt, source };
    });
  const [quoted, quotedAgainst] = quotedPhrases(description);
  const rank = (list: keyof TriggerPrompts, phrases: readonly string[]): DraftPrompt[] => {
    const history = from('history', real[list]);
    return [
      ...history.toSpliced(REAL_PROMPTS_FIRST[list], 0, ...from('model', proposed[list])),
      ...from('starter', starter[list]),
      ...from('description', phrases),
    ];
  };
  const [should, shouldNot] = [rank('should', quoted), rank('shouldNot', quotedAgainst)];
  return {
    should: should.slice(0, Math.max(0, PROMPTS_WANTED.most - existing.should.length)),
    shouldNot: shouldNot.slice(0, Math.max(0, NEAR_MISSES_WANTED.most - existing.shouldNot.length)),
  };
}
