import { groupBy } from '../../core/base/maps.ts';
import type { MissedUses } from '../../core/domain/missed-job.ts';
import type { SkillIdentity } from '../../engine/catalog/identity/types.ts';
import type { RequestMatch } from './match-requests.ts';
import { containsPhrase, findCommonPhrases } from './phrases.ts';
import { countSessions, type RequestHistory } from './request-history.ts';
import { isWithdrawn, type SkillProfile } from './skill-profile.ts';
import { tallyRequests } from './tally.ts';

const MIN_SESSIONS = 2;

export interface MissedSkill {
  readonly identity: SkillIdentity;
  readonly missed: MissedUses;
}

/** Once an edit has put most of the prompts' words into the description, in quotes, only later prompts show a fault. */
function dropFixed(misses: readonly RequestMatch[], { editedAt, triggers }: SkillProfile): readonly RequestMatch[] {
  const earlier = misses.filter(({ request }) => request.at < editedAt);
  const quoted = earlier.filter(({ request }) => triggers.some((trigger) => containsPhrase(request.text, trigger)));
  return 2 * quoted.length >= earlier.length ? misses.filter((miss) => !earlier.includes(miss)) : misses;
}

function countNotOffered(matches: readonly RequestMatch[], profile: SkillProfile): number {
  const requests = new Set(matches.flatMap((match) => (match.profile === profile ? match.request : [])));
  return [...requests].filter(
    (request) =>
      request.loaded.length === 0 && !request.wasInContext(profile.identity.key) && !profile.wasOffered(request),
  ).length;
}

/** Each prompt counts against the one skill that fits it best, and against none if a skill that fits was at hand. */
function listMisses(matches: readonly RequestMatch[]): RequestMatch[] {
  return [...groupBy(matches, ({ request }) => request)].flatMap(([request, all]) => {
    if (request.loaded.length > 0 || all.some(({ profile }) => request.wasInContext(profile.identity.key))) return [];
    const [best] = all.filter(({ profile }) => profile.wasOffered(request)).sort((a, b) => b.score - a.score);
    return best ?? [];
  });
}

/** The skills whose job was done without them in several sessions, the most often missed first. */
export function listMissedSkills(history: RequestHistory, matches: readonly RequestMatch[]): MissedSkill[] {
  return [...groupBy(listMisses(matches), ({ profile }) => profile)]
    .flatMap(([profile, all]) => {
      const { identity } = profile;
      const misses = dropFixed(all, profile);
      const requests = misses.map(({ request }) => request);
      if (countSessions(requests) < MIN_SESSIONS || isWithdrawn(identity)) return [];
      const phrases = findCommonPhrases(history, requests, identity.skill?.description);
      const commands = misses.flatMap(({ command }) => command ?? []);
      const notOffered = countNotOffered(matches, profile);
      return { identity, missed: { ...tallyRequests(requests, commands, phrases), notOffered } };
    })
    .sort((a, b) => b.missed.prompts - a.missed.prompts);
}
