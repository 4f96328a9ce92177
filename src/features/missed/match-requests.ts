import { type PastRequest, type RequestHistory, weighWords } from './request-history.ts';
import type { SkillProfile } from './skill-profile.ts';
import { listStems } from './words.ts';

/** A word that the description lacks counts once this many prompts have it, and most of them led to the command. */
const MIN_LEARNED_COUNT = 3;
const MIN_LEARNED_PRECISION = 0.6;

/** A prompt that asked for a skill's job. */
export interface RequestMatch {
  readonly request: PastRequest;
  readonly profile: SkillProfile;
  /** Null when the prompt's words alone show it. */
  readonly command: string | null;
  /** Of two skills that fit one prompt, the higher score gets it. */
  readonly score: number;
}

/** The command alone shows little, since other jobs run it too. The prompt must also speak of the skill's job. */
function matchByCommand(history: RequestHistory, profile: SkillProfile, command: string): RequestMatch[] {
  const ran = history.withCommand(command);
  const weigh = weighWords(history, ran);
  const isMain = profile.mainCommands.has(command);
  const isLearned = (stem: string): boolean =>
    isMain && weigh(stem).count >= MIN_LEARNED_COUNT && weigh(stem).precision >= MIN_LEARNED_PRECISION;
  // `gh pr diff` is run for any prompt about a PR, so that word shows nothing more than the command does.
  const implied = listStems(command.split(' ').slice(1, -1).join(' '));
  const named = listStems(profile.identity.name);
  const isShared = (stem: string): boolean => profile.stems.has(stem) && (named.has(stem) || !implied.has(stem));
  return ran.flatMap((request) => {
    const telling = [...request.stems].filter((stem) => weigh(stem).isTelling);
    const learned = telling.some((stem) => !isShared(stem) && isLearned(stem));
    const score = telling.filter(isShared).length + Number(isMain) + Number(learned);
    return score >= 2 ? { request, profile, command, score } : [];
  });
}

/** The prompt is little more than a phrase that the description quotes. */
function matchByTrigger(history: RequestHistory, profile: SkillProfile, trigger: string): RequestMatch[] {
  const stems = [...listStems(trigger)];
  if (stems.length < 2) return [];
  return history
    .withStem(stems[0] ?? '')
    .filter((request) => request.stems.size <= 3 * stems.length && stems.every((stem) => request.stems.has(stem)))
    .map((request) => ({ request, profile, command: null, score: stems.length }));
}

/** The prompts that asked for the skill's job, whether it was on offer or not. One prompt may match in several ways. */
export function matchRequests(history: RequestHistory, profile: SkillProfile): RequestMatch[] {
  return [
    ...[...profile.commands].flatMap((command) => matchByCommand(history, profile, command)),
    ...profile.triggers.flatMap((trigger) => matchByTrigger(history, profile, trigger)),
  ];
}
