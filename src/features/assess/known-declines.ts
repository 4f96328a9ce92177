import type { KnownDecline } from '../../core/domain/decline.ts';
import { loadSkillIndex } from '../../engine/catalog/identity/load-skill-index.ts';
import type { Store } from '../../engine/store/store.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { type AssessmentTarget, listOwnAssessments } from './target.ts';

/** The decline that its last assessment confirmed, if any. For commands that grade nothing themselves. */
export function findKnownDecline(store: Store, target: AssessmentTarget): KnownDecline | null {
  const last = listOwnAssessments(store, target).at(-1);
  return last?.alarm === 'confirmed' ? { skill: target.name, assessedAt: last.at } : null;
}

/** Those of the installed skills. */
export async function listKnownDeclines(workspace: Workspace): Promise<KnownDecline[]> {
  const index = await loadSkillIndex(workspace);
  return index.used.flatMap((each) => (each.skill && findKnownDecline(workspace.store, { ...each, index })) ?? []);
}
