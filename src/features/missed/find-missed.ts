import type { MissedUses, RepeatedJob } from '../../core/domain/missed-job.ts';
import type { IndexedSkill, SkillIdentity, SkillIndex } from '../../engine/catalog/identity/types.ts';
import type { Store } from '../../engine/store/store.ts';
import { matchRequests, type RequestMatch } from './match-requests.ts';
import { listMissedSkills, type MissedSkill } from './missed-uses.ts';
import { listRepeatedJobs } from './repeated-jobs.ts';
import { loadRequestHistory, type RequestHistory } from './request-history.ts';
import { buildSkillProfile } from './skill-profile.ts';

export interface MissedWork {
  readonly skills: readonly MissedSkill[];
  readonly jobs: readonly RepeatedJob[];
}

function listSkills(index: SkillIndex): SkillIdentity[] {
  const installed = index.installed.filter(({ shadowedBy }) => shadowedBy === null).map(index.identifyInstalled);
  return [...new Map([...index.used, ...installed].map((identity) => [identity.key, identity])).values()];
}

function matchSkills(
  store: Store,
  index: SkillIndex,
  history: RequestHistory,
  skills = listSkills(index),
): RequestMatch[] {
  if (history.requests.length === 0) return [];
  return skills.flatMap((identity) => matchRequests(history, buildSkillProfile(store, index, history, identity)));
}

/** The skills whose job was done without them, and the jobs that have no skill. */
export function findMissedWork(store: Store, index: SkillIndex): MissedWork {
  const history = loadRequestHistory(store, index);
  const matches = matchSkills(store, index, history);
  const skills = listMissedSkills(history, matches);
  const isKnown = (identity: SkillIdentity): boolean =>
    identity.skill !== null || skills.some((each) => each.identity === identity);
  const covered = matches.filter(({ profile }) => isKnown(profile.identity));
  const names = new Set(index.installed.flatMap(({ name, aliases }) => [name, ...aliases]));
  return {
    skills,
    jobs: listRepeatedJobs(history, new Set(covered.map(({ request }) => request)), (name) => names.has(name)),
  };
}

/** Null when the skill's job was not done without it, or too seldom to tell. */
export function findMissedUses(store: Store, target: IndexedSkill): MissedUses | null {
  const history = loadRequestHistory(store, target.index);
  const search = (skills?: SkillIdentity[]): MissedUses | null =>
    listMissedSkills(history, matchSkills(store, target.index, history, skills)).find(
      ({ identity }) => identity.key === target.key,
    )?.missed ?? null;
  // Other skills can only take prompts away from this one, so their files are seldom worth reading.
  return search([target]) && search();
}
