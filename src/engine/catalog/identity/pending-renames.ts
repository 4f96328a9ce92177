import { groupBy } from '../../../core/base/maps.ts';
import type { Skill } from '../../../core/domain/skill.ts';
import { listPathAndParents, toComparablePath } from '../../../core/system/recorded-path.ts';
import { chooseByText, type SuccessorCandidate } from './find-successors.ts';
import type { IdentityEvidence, OriginUses } from './types.ts';

/**
 * Skills that were renamed in one checkout of a project, while another clone or worktree still has the former name.
 * `copies` are the installed ones by key, and `wasRenamedTo` tells of a rename that is known already.
 */
export function findPendingRenames(
  evidence: IdentityEvidence,
  origins: readonly OriginUses[],
  candidates: readonly SuccessorCandidate[],
  copies: ReadonlyMap<string, readonly Skill[]>,
  wasRenamedTo: (former: OriginUses, later: SuccessorCandidate) => boolean,
): Map<OriginUses, SuccessorCandidate> {
  const { paths, placeOf } = evidence;
  const here = listPathAndParents(toComparablePath(paths.cwd));
  const byPlace = groupBy(candidates, ({ skill }) => (skill.scope === 'project' ? placeOf(skill.owner).id : null));
  const found = new Map<OriginUses, SuccessorCandidate>();
  for (const former of origins) {
    const holders = new Set(copies.get(former.key)?.map(({ owner }) => toComparablePath(owner)));
    // In a checkout that has the former name, that is the skill's name.
    if (former.kind !== 'project' || former.project === null || here.some((folder) => holders.has(folder))) continue;
    const others = (byPlace.get(placeOf(former.project).id) ?? []).filter(
      ({ key }) => !copies.get(key)?.some(({ owner }) => holders.has(toComparablePath(owner))),
    );
    const later = others.find((other) => wasRenamedTo(former, other)) ?? chooseByText(evidence, former, others);
    if (later) found.set(former, later);
  }
  return found;
}
