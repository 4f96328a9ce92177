import { getOrCreate } from '../../../core/base/maps.ts';
import { UserError } from '../../../core/base/user-error.ts';
import type { Escalation } from '../../../core/domain/escalation.ts';
import type { Skill } from '../../../core/domain/skill.ts';
import { BASELINE, type Contender, isSameSkill } from '../../../core/domain/trial.ts';
import { isWithin } from '../../../core/system/paths.ts';
import { loadSkillContender } from '../../../engine/catalog/contenders.ts';
import { findSimilarPairs, type SimilarPair } from '../../../engine/catalog/similar-skills.ts';
import { loadRevisionContender } from '../../../engine/catalog/versions/revision-contender.ts';
import { findRevisionNames } from '../../../engine/store/revisions.ts';
import type { Store } from '../../../engine/store/store.ts';

/** Each rival adds cost, and widens the gap that a winner needs. */
const MAX_RIVALS = 2;

/** Cached, because an audit passes the same list of skills for each declining skill. */
const pairsByLibrary = new WeakMap<readonly Skill[], SimilarPair<Skill>[]>();

function findRivals(skill: Skill, installed: readonly Skill[], project: string | null): Skill[] {
  const pairs = getOrCreate(pairsByLibrary, installed, () => findSimilarPairs(installed));
  const loadsThere = ({ scope, owner, off, defect }: Skill): boolean =>
    !off && defect === null && (scope !== 'project' || (project !== null && isWithin(owner, project)));
  return pairs
    .flatMap(({ a, b }) => (a.realPath === skill.realPath ? b : b.realPath === skill.realPath ? a : []))
    .filter((rival) => rival.name !== skill.name && rival.shadowedBy === null && loadsThere(rival));
}

/** Returns null for an unreadable rival, which must not block the battle. */
function tryLoadContender(rival: Skill): Contender | null {
  try {
    return loadSkillContender(rival);
  } catch (error) {
    if (error instanceof UserError) return null;
    throw error;
  }
}

/** The current text, the last healthy one, the rivals and the baseline, with no text twice. */
export function chooseDeclineContenders(
  store: Store,
  skill: Skill,
  installed: readonly Skill[],
  { lastHealthy, project }: Pick<Escalation, 'lastHealthy' | 'project'>,
): Contender[] {
  const current = loadSkillContender(skill);
  const earlier =
    lastHealthy === null
      ? null
      : loadRevisionContender(
          store,
          { name: skill.name, names: findRevisionNames(store, skill.name, lastHealthy), skill },
          lastHealthy,
        );
  // A trial does not use the description, so a revision that differs in that alone would only cost money.
  const own = earlier && !isSameSkill(earlier, current) ? [current, earlier] : [current];
  const rivals: Contender[] = [];
  for (const rival of findRivals(skill, installed, project)) {
    const isNew = ![...own, ...rivals].some(({ revision }) => revision === rival.revision);
    const contender = isNew && rivals.length < MAX_RIVALS ? tryLoadContender(rival) : null;
    if (contender) rivals.push(contender);
  }
  return [...own, ...rivals, BASELINE];
}
