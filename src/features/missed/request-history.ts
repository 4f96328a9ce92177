import { getOrCreate, groupBy } from '../../core/base/maps.ts';
import { memoize } from '../../core/base/memoize.ts';
import { DAY } from '../../core/base/time.ts';
import type { StoredRequest } from '../../core/domain/request.ts';
import type { SkillIndex } from '../../engine/catalog/identity/types.ts';
import {
  listRequests,
  listSessionListings,
  listSessionSkills,
  type SessionSkill,
} from '../../engine/store/requests.ts';
import type { Store } from '../../engine/store/store.ts';
import { listStems } from './words.ts';

const MAX_REQUESTS = 10_000;
const MAX_AGE = 365 * DAY;
/** A word tells of a job when the job's prompts have it this many times as often as the others do. */
const MIN_LIFT = 3;

export interface PastRequest extends StoredRequest {
  readonly stems: ReadonlySet<string>;
  /** No earlier turn of its session called a tool. */
  readonly opensSession: boolean;
  /** The keys of the skills that its turn loaded. */
  readonly loaded: readonly string[];
  /** Whether the model had been given the text of the skill with this key by the end of its turn. */
  wasInContext(key: string): boolean;
  /** The names that the model had been offered. Empty where the agent does not record that. */
  readonly listings: readonly ReadonlySet<string>[];
}

export interface RequestHistory {
  /** Oldest first. */
  readonly requests: readonly PastRequest[];
  /** Every command that any of them led to. */
  readonly commands: readonly string[];
  withCommand(command: string): readonly PastRequest[];
  withStem(stem: string): readonly PastRequest[];
  /** Those whose turn loaded the skill with this key. */
  withLoaded(key: string): readonly PastRequest[];
}

function indexBy(requests: readonly PastRequest[], keysOf: (request: PastRequest) => Iterable<string>) {
  const index = new Map<string, PastRequest[]>();
  for (const request of requests) for (const key of keysOf(request)) getOrCreate(index, key, () => []).push(request);
  return (key: string): readonly PastRequest[] => index.get(key) ?? [];
}

/** The year of requests that ends with the newest one. */
export function loadRequestHistory(store: Store, index: SkillIndex): RequestHistory {
  const stored = listRequests(store, MAX_REQUESTS);
  const recent = stored.filter(({ at }) => at > (stored.at(-1)?.at ?? 0) - MAX_AGE);
  const uses = groupBy(listSessionSkills(store, recent[0]?.at ?? 0), ({ session }) => session);
  const keyOf = (use: SessionSkill): string => index.identify(use).key;
  const listings = groupBy(listSessionListings(store), ({ session }) => session);
  const requests = [...groupBy(recent, ({ session }) => session)].flatMap(([session, turns]) =>
    turns.map((request, position): PastRequest => {
      const end = turns[position + 1]?.at ?? Number.POSITIVE_INFINITY;
      const inSession = uses.get(session) ?? [];
      return {
        stems: listStems(request.text),
        opensSession: position === 0,
        loaded: inSession.filter(({ turn }) => turn === request.id).map(keyOf),
        wasInContext: (key) => inSession.some((use) => (use.at < end || use.turn === request.id) && keyOf(use) === key),
        listings: listings.get(session)?.flatMap(({ at, names }) => (at < end ? names : [])) ?? [],
        // The spread comes last, because V8 is slow to add keys after one.
        ...request,
      };
    }),
  );
  requests.sort((a, b) => a.at - b.at);
  return {
    requests,
    commands: [...new Set(requests.flatMap(({ commands }) => commands))],
    withCommand: indexBy(requests, ({ commands }) => commands),
    withLoaded: indexBy(requests, ({ loaded }) => new Set(loaded)),
    withStem: indexBy(requests, ({ stems }) => stems),
  };
}

export interface WordEvidence {
  /** How many prompts of the group have the word. */
  readonly count: number;
  /** The share of all prompts with the word that are in the group. */
  readonly precision: number;
  /** False for a word that prompts have whatever they ask for. This takes the place of a stop list in each language. */
  readonly isTelling: boolean;
}

/** Gives a measure of how well a word tells this group of prompts from the others. */
export function weighWords(history: RequestHistory, group: readonly PastRequest[]): (stem: string) => WordEvidence {
  const members = new Set(group);
  const others = Math.max(1, history.requests.length - members.size);
  return memoize((stem: string) => {
    const all = history.withStem(stem);
    const count = all.filter((request) => members.has(request)).length;
    const isTelling = count > 0 && count / members.size >= (MIN_LIFT * (all.length - count)) / others;
    return { count, precision: count / Math.max(1, all.length), isTelling };
  });
}

export function countSessions(requests: readonly PastRequest[]): number {
  return new Set(requests.map(({ session }) => session)).size;
}
