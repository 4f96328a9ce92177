import type { Skill } from '../../../core/domain/skill.ts';
import { loadSkillMoves } from '../../store/identity.ts';
import { findSuccessors, isStillOnDisk, type SuccessorCandidate } from './find-successors.ts';
import { findPendingRenames } from './pending-renames.ts';
import type { IdentityEvidence, OriginUses } from './types.ts';

export interface FollowedMoves {
  /** For each origin that was moved or renamed, the key that it ended up with. */
  readonly laterKeys: ReadonlyMap<string, string>;
  /** Moves and renames that were not known before. */
  readonly newMoves: ReadonlyMap<OriginUses, SuccessorCandidate>;
  /** Origins that are no longer where they ran, and are not known to be anywhere else. */
  readonly vanished: readonly OriginUses[];
}

/** The keys that a skill had after this one, in order. */
function listLaterKeys(moves: ReadonlyMap<string, string>, key: string): string[] {
  const passed = new Set([key]);
  for (let next = moves.get(key); next !== undefined && !passed.has(next); next = moves.get(next)) passed.add(next);
  return [...passed].slice(1);
}

/** Goes by the stored moves first, and then by the evidence. `copies` are the installed skills by key. */
export function followMoves(
  evidence: IdentityEvidence,
  origins: readonly OriginUses[],
  candidates: readonly SuccessorCandidate[],
  copies: ReadonlyMap<string, readonly Skill[]>,
): FollowedMoves {
  const moves = evidence.store ? loadSkillMoves(evidence.store) : new Map<string, string>();
  const gone = new Set(origins.filter((origin) => !copies.has(origin.key) && !isStillOnDisk(origin)));
  const findInstalledKey = (key: string): string | undefined =>
    listLaterKeys(moves, key).find((later) => copies.has(later));
  const undecided = [...gone].filter(({ key }) => !findInstalledKey(key));
  const newMoves = findSuccessors(evidence, undecided, candidates);
  for (const [former, later] of newMoves) moves.set(former.key, later.key);

  const steps = new Map<string, string>();
  const usedKeys = new Set(origins.map(({ key }) => key));
  for (const { key } of gone) {
    // A skill may have been renamed and then removed.
    const later =
      findInstalledKey(key) ?? listLaterKeys(moves, key).find((each) => usedKeys.has(each) && !moves.has(each));
    if (later !== undefined) steps.set(key, later);
  }
  const isKnown = (former: OriginUses, later: SuccessorCandidate): boolean => moves.get(former.key) === later.key;
  const staying = origins.filter((origin) => !gone.has(origin));
  for (const [former, later] of findPendingRenames(evidence, staying, candidates, copies, isKnown)) {
    if (steps.has(later.key)) continue;
    if (!isKnown(former, later)) newMoves.set(former, later);
    steps.set(former.key, later.key);
  }
  return {
    laterKeys: new Map([...steps.keys()].map((key) => [key, listLaterKeys(steps, key).at(-1) ?? key])),
    newMoves,
    vanished: [...gone].filter(({ key }) => !steps.has(key)),
  };
}
