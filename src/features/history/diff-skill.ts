import { UserError } from '../../core/base/user-error.ts';
import type { FileChange } from '../../core/domain/file-change.ts';
import { type FolderVersion, findInstalledRevision, withFolderRevisions } from '../../core/domain/folder-version.ts';
import type { Invocation } from '../../core/domain/invocation.ts';
import { loadRedactor } from '../../core/redact/redact.ts';
import { loadSkillContender } from '../../engine/catalog/contenders.ts';
import { isGitRef, loadContenderAtRef } from '../../engine/catalog/git-contender.ts';
import { requireReadableProject } from '../../engine/catalog/identity/denied-projects.ts';
import type { IndexedSkill } from '../../engine/catalog/identity/types.ts';
import {
  type ComparableSkill,
  compareSkills,
  loadComparableRevision,
  toComparableSkill,
} from '../../engine/catalog/versions/compare.ts';
import { listRevisionIds, matchRevisionId, suggestRevisions } from '../../engine/catalog/versions/find-revision.ts';
import { listFolderVersions, recordFolderVersions } from '../../engine/catalog/versions/record-versions.ts';
import { listOwnerNames, type RevisionOwner } from '../../engine/catalog/versions/stored-revision.ts';
import { listUnusedRevisions } from '../../engine/store/revisions.ts';
import type { Workspace } from '../../engine/store/workspace.ts';

export interface DiffSide {
  /** A revision's id or a git ref. */
  readonly name: string;
  readonly kind: 'installed' | 'revision' | 'git';
  /** It was pieced together from a transcript. */
  readonly inferred: boolean;
  /** False when only the skill's own file is known, so that other files are not compared. */
  readonly hasFiles: boolean;
}

export interface SkillDiff {
  readonly skill: string;
  /** Null when no earlier revision differs. */
  readonly from: DiffSide | null;
  readonly to: DiffSide;
  readonly files: readonly FileChange[];
  /** The skill's revisions, the one that was in place last at the end. */
  readonly revisions: readonly string[];
}

type LoadedSide = Pick<DiffSide, 'name' | 'kind'> & { readonly content: ComparableSkill };

function describeSide({ name, kind, content }: LoadedSide): DiffSide {
  return { name, kind, inferred: content.inferred, hasFiles: content.files !== null };
}

/** Sorted by when each was last known to be in place: its last run, its last sighting, or the edit that replaced it. */
function listRevisionsInOrder(
  { store }: Workspace,
  owner: RevisionOwner,
  versions: readonly FolderVersion[],
  runs: readonly Invocation[],
): string[] {
  const sightings = [
    ...listUnusedRevisions(store, listOwnerNames(owner)).map(({ id, firstSeenAt }) => ({ id, at: firstSeenAt })),
    ...withFolderRevisions(versions, runs).flatMap(({ revision, at }) => (revision ? { id: revision, at } : [])),
    ...versions.map(({ id, since }, index) => ({ id, at: versions[index + 1]?.since ?? since })),
  ];
  const installed = owner.skill ? [findInstalledRevision(versions, owner.skill)] : [];
  const ids = [...sightings.sort((a, b) => a.at - b.at).map(({ id }) => id), ...installed];
  return [...new Set(ids.reverse())].reverse();
}

function loadStoredSide({ store }: Workspace, owner: RevisionOwner, id: string | null): LoadedSide | null {
  const content = id === null ? null : loadComparableRevision(store, owner, id);
  return content && id ? { name: id, kind: 'revision', content } : null;
}

async function loadTypedSide(workspace: Workspace, owner: IndexedSkill, typed: string): Promise<LoadedSide> {
  const { name, skill } = owner;
  const ids = listRevisionIds(workspace.store, owner);
  const stored = loadStoredSide(workspace, owner, matchRevisionId(ids, typed));
  if (stored) return stored;
  requireReadableProject(owner);
  if (!skill || !isGitRef(workspace.paths, skill.path, typed))
    throw new UserError(`"${typed}" is neither a revision of ${name} nor a git ref.`, suggestRevisions(name, ids));
  const committed = loadContenderAtRef(workspace.paths, { name, file: skill.path, installedAs: name }, typed);
  return {
    name: typed,
    kind: 'git',
    content: toComparableSkill(committed ?? { text: '', files: [] }, await loadRedactor()),
  };
}

async function loadLatestSide(workspace: Workspace, owner: IndexedSkill, id: string | null): Promise<LoadedSide> {
  if (owner.skill && !owner.skill.embedded && id !== null)
    return {
      name: id,
      kind: 'installed',
      content: toComparableSkill(loadSkillContender(owner.skill), await loadRedactor()),
    };
  const stored = loadStoredSide(workspace, owner, id);
  if (stored) return stored;
  requireReadableProject(owner);
  throw new UserError(`No text of ${owner.name} is kept.`, 'It is not installed, and no transcript shows its text.');
}

/** By default, from the last revision that differs to the installed one. `runs` are the skill's own. */
export async function diffSkill(
  workspace: Workspace,
  owner: IndexedSkill,
  runs: readonly Invocation[],
  typed: { readonly from?: string; readonly to?: string },
): Promise<SkillDiff> {
  await recordFolderVersions(workspace, owner.skill ? [owner.skill] : []);
  const revisions = listRevisionsInOrder(workspace, owner, listFolderVersions(workspace.store, owner), runs);
  const to = await (typed.to === undefined
    ? loadLatestSide(workspace, owner, revisions.at(-1) ?? null)
    : loadTypedSide(workspace, owner, typed.to));
  const compare = (from: LoadedSide | null): SkillDiff => ({
    skill: owner.name,
    from: from && describeSide(from),
    to: describeSide(to),
    files: from ? compareSkills(owner, from.content, to.content) : [],
    revisions,
  });
  if (typed.from !== undefined) return compare(await loadTypedSide(workspace, owner, typed.from));
  for (const id of revisions.slice(0, -1).reverse()) {
    const diff = compare(loadStoredSide(workspace, owner, id));
    if (diff.files.length > 0) return diff;
  }
  return compare(null);
}
