import { UserError } from '../../../core/base/user-error.ts';
import { toBodyRevision } from '../../../core/domain/folder-version.ts';
import { listStoredFolderVersions } from '../../store/folder-versions.ts';
import { listRevisionTimes } from '../../store/revisions.ts';
import type { Store } from '../../store/store.ts';
import { listOwnerNames, type RevisionOwner } from './stored-revision.ts';

/** The ids of all that is stored under a skill's names, oldest first. */
export function listRevisionIds(store: Store, owner: RevisionOwner): string[] {
  const names = listOwnerNames(owner);
  const folders = listStoredFolderVersions(store, names).map(({ id }) => id);
  const ids = listRevisionTimes(store, names).flatMap(({ id }) => [
    id,
    ...folders.filter((other) => toBodyRevision(other) === id),
  ]);
  return [...new Set(ids)];
}

/** The id that starts with what was typed, or null. A suffix such as `.2` has to be typed whole. */
export function matchRevisionId(ids: readonly string[], typed: string): string | null {
  const start = toBodyRevision(typed.toLowerCase());
  const suffix = typed.slice(start.length);
  const matching = ids.filter((id) => start !== '' && id.startsWith(start) && id === toBodyRevision(id) + suffix);
  if (matching.length > 1)
    throw new UserError(`"${typed}" fits several revisions.`, `Give one of ${matching.join(', ')}.`);
  return matching[0] ?? null;
}

/** The next step after a word that is neither a revision nor a git ref. */
export function suggestRevisions(name: string, ids: readonly string[]): string {
  const latest = ids.length > 0 ? `The latest revisions of ${name}, oldest first: ${ids.slice(-10).join(', ')}. ` : '';
  return `${latest}A git ref works too, if the skill is installed from a repository that has it.`;
}
