import { containsPhrase } from './phrases.ts';
import { type PastRequest, type RequestHistory, weighWords } from './request-history.ts';
import type { SkillProfile } from './skill-profile.ts';
import { listStems } from './words.ts';

/** A word that the description lacks counts once this many prompts have it, and most of them led to the command. */
const MIN_LEARNED_COUNT = 3;
const MIN_LEARNED_PRECISION = 0.6;
/** Where a skill gives no more commands than this, each of them is much of its job. */
const FEW_COMMANDS = 2;

/** A prompt that asked for a skill's job. */
export interface RequestMatch {
  readonly request: PastRequest;
  readonly profile: SkillProfile;
  /** Null when the prompt's words alone show it. */
  readonly command: string | null;
  /** Of two skills that fit one prompt, the higher score gets it. */
  readonly score: number;
}

/**
 * The user asked for the command and not for the skill: by spelling it out, or because it is a git command, with which
 * many skills end. Then the prompt must name the skill, or lead to most of its commands.
 */
function isOneStep({ nameStems, mainCommands }: SkillProfile, command: string, request: PastRequest): boolean {
  if (!command.startsWith('git ')) return command.includes(' ') && containsPhrase(request.text, command);
  const steps = request.commands.filter((each) => mainCommands.has(each)).length;
  const isNamed = nameStems.size > 0 && [...nameStems].every((stem) => stem === 'git' || request.stems.has(stem));
  return !isNamed && steps < Math.max(2, mainCommands.size / 2);
}

/** The command alone shows little, since other jobs run it too. The prompt must also speak of the skill's job. */
function matchByCommand(history: RequestHistory, profile: SkillProfile, command: string): RequestMatch[] {
  const ran = history.withCommand(command);
  const weigh = weighWords(history, ran);
  const isMain = profile.mainCommands.has(command);
  const isLearned = (stem: string): boolean =>
    isMain &&
    weigh(stem).isTelling &&
    weigh(stem).count >= MIN_LEARNED_COUNT &&
    weigh(stem).precision >= MIN_LEARNED_PRECISION;
  // `gh pr diff` is run for any prompt about a PR, so that word shows nothing more than the command does.
  const implied = listStems(command.split(' ').slice(1, -1).join(' '));
  const own = listStems(command);
  const isShared = (stem: string): boolean => {
    const { count, isTelling } = weigh(stem);
    if (profile.nameStems.has(stem)) return isTelling || own.has(stem);
    // A description has many words, and one prompt may have any of them by chance.
    return profile.stems.has(stem) && !implied.has(stem) && isTelling && (count > 1 || own.has(stem));
  };
  const marksJob = isMain || (!command.startsWith('git ') && profile.commands.size <= FEW_COMMANDS);
  return ran.flatMap((request) => {
    if (isOneStep(profile, command, request)) return [];
    const stems = [...request.stems];
    const learned = stems.some((stem) => !isShared(stem) && isLearned(stem));
    const score = stems.filter(isShared).length + Number(marksJob) + Number(learned);
    return score >= 2 ? { request, profile, command, score } : [];
  });
}

/** The prompt is little more than a phrase that the description quotes. */
function matchByTrigger(history: RequestHistory, profile: SkillProfile, trigger: string): RequestMatch[] {
  const stems = [...listStems(trigger)];
  if (stems.length < 2) return [];
  const spell = (words: Iterable<string>): string => ` ${[...words].join(' ')} `;
  return history
    .withStem(stems[0] ?? '')
    .filter((request) => request.stems.size <= 3 * stems.length && spell(request.stems).includes(spell(stems)))
    .map((request) => ({ request, profile, command: null, score: stems.length }));
}

/** The prompts that asked for the skill's job, whether it was on offer or not. One prompt may match in several ways. */
export function matchRequests(history: RequestHistory, profile: SkillProfile): RequestMatch[] {
  return [
    ...[...profile.commands].flatMap((command) => matchByCommand(history, profile, command)),
    ...profile.triggers.flatMap((trigger) => matchByTrigger(history, profile, trigger)),
  ];
}
