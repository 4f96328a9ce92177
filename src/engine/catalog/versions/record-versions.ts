import fs from 'node:fs';
import path from 'node:path';
import { memoizeWithin } from '../../../core/base/memoize.ts';
import { errorCode, UserError } from '../../../core/base/user-error.ts';
import { type FolderVersion, listChangedPaths, toBodyRevision } from '../../../core/domain/folder-version.ts';
import { isOwnScope, type Skill } from '../../../core/domain/skill.ts';
import type { Redact } from '../../../core/redact/redact.ts';
import {
  findLastRunTime,
  findLatestFolderVersion,
  hasKeptFile,
  keepFile,
  listDistinctFolderVersions,
  listFolderOwners,
  listStoredFolderVersions,
  loadLatestFolderMark,
  releaseKeptFiles,
  type StoredFolderVersion,
  saveFolderMark,
  saveFolderVersion,
} from '../../store/folder-versions.ts';
import type { Store } from '../../store/store.ts';
import type { Workspace } from '../../store/workspace.ts';
import { listSkills } from '../catalog.ts';
import { type FolderContents, type FolderListing, listSkillFolder, readFolder } from './read-folder.ts';
import { listOwnerNames, type RevisionOwner } from './stored-revision.ts';

/** Bounds what is kept of a skill that rewrites a file of its own in every run. */
const MAX_REPLACED_FILES = 200;

const goneOwners = memoizeWithin<string[]>();

/** Once for each `scope`: asking again for each clone of a project would take time with the square of their number. */
function findGoneOwners(store: Store, scope: object, name: string): string[] {
  return goneOwners(scope, name, () =>
    listFolderOwners(store, name).filter((owner) => path.isAbsolute(owner) && !fs.existsSync(owner)),
  );
}

/** Oldest first. They include the earlier ones of a project that is gone, since it has probably moved here. */
export function listFolderVersions(store: Store, owner: RevisionOwner): StoredFolderVersion[] {
  const { skill, index = {} } = owner;
  const names = listOwnerNames(owner);
  if (!skill) return listStoredFolderVersions(store, names);
  const gone = skill.scope === 'project' ? names.flatMap((name) => findGoneOwners(store, index, name)) : [];
  const all = listStoredFolderVersions(store, names, [skill.owner, ...gone]);
  const first = all.find(({ owner }) => owner === skill.owner)?.row ?? Number.POSITIVE_INFINITY;
  return all.filter(({ owner, row }) => owner === skill.owner || row < first);
}

/** When a file was changed. A copy can carry an older modification time, and a removed file leaves only its folder's. */
function dateChange(file: string, heldAt: number): number {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats) return dateChange(path.dirname(file), heldAt);
  return Math.floor(stats.mtimeMs > heldAt ? Math.min(stats.mtimeMs, stats.ctimeMs) : stats.ctimeMs);
}

type FolderState = Omit<FolderVersion, 'id'> & { readonly body: string };

/** The states that led from `last` to the folder as it is. Edits with no run between them count as one. */
function listStatesSince(
  store: Store,
  skill: Skill,
  last: StoredFolderVersion,
  { files }: FolderContents,
): FolderState[] {
  const [own = '', lastBody] = [files[0]?.path, toBodyRevision(last.id)];
  const changed = new Set([...listChangedPaths(last.files, files), ...(lastBody === skill.revision ? [] : [own])]);
  const folder = path.dirname(skill.realPath);
  const dateOf = (file: string): number => {
    const [before, after] = [last.files, files].map((each) => each.find((other) => other.path === file)?.digest);
    // A change of mode leaves the modification time alone.
    const heldAt = file !== own && before === after ? Number.POSITIVE_INFINITY : last.heldAt;
    return Math.max(last.since, dateChange(file === own ? skill.realPath : path.join(folder, file), heldAt));
  };
  const edits = [...changed].map((file) => ({ file, at: dateOf(file) })).sort((a, b) => a.at - b.at);
  const states: FolderState[] = [];
  let since: number | undefined;
  for (const [index, { at }] of edits.entries()) {
    since ??= at;
    const next = edits[index + 1];
    if (next && (findLastRunTime(store, skill.name, next.at) ?? 0) < at) continue;
    const pending = new Set(edits.slice(index + 1).map(({ file }) => file));
    const mixed = [
      ...files.filter((each) => !pending.has(each.path)),
      ...last.files.filter((each) => pending.has(each.path)),
    ];
    const ownFirst = mixed.sort((a, b) => Number(b.path === own) - Number(a.path === own));
    states.push({ since, body: pending.has(own) ? lastBody : skill.revision, files: ownFirst });
    since = undefined;
  }
  return states;
}

/** A folder that comes back gets its id back. */
function chooseId(known: readonly FolderVersion[], { body, files }: FolderState): string {
  const withBody = known.filter(({ id }) => toBodyRevision(id) === body);
  const same = withBody.find((version) => listChangedPaths(version.files, files).length === 0);
  const highest = Math.max(0, ...withBody.map(({ id }) => Number(id.split('.')[1] ?? 1)));
  return same?.id ?? (highest === 0 ? body : `${body}.${highest + 1}`);
}

function saveFolder(
  { store, now }: Workspace,
  { skill, mark }: FolderListing,
  contents: FolderContents,
  redact: Redact,
  listGoneOwners: (name: string) => readonly string[],
): void {
  const { name, owner } = skill;
  const fresh = new Map(
    [...contents.texts]
      .filter(([digest]) => !hasKeptFile(store, digest))
      .map(([digest, file]) => [digest, { ...file, text: redact(file.text) }]),
  );
  store.write(() => {
    const last =
      findLatestFolderVersion(store, name, [owner]) ??
      findLatestFolderVersion(store, name, skill.scope === 'project' ? listGoneOwners(name) : []);
    const heldAt = findLastRunTime(store, name, now()) ?? now();
    const states = last ? listStatesSince(store, skill, last, contents) : [];
    // With nothing changed, a moved project takes over the latest version.
    if (states.length === 0 && last?.owner !== owner)
      states.push({ since: last?.since ?? 0, body: skill.revision, files: contents.files });
    else if (states.length === 0 && last) saveFolderMark(store, last.row, mark, heldAt);
    for (const state of states) {
      const id = chooseId(listDistinctFolderVersions(store, name), state);
      saveFolderVersion(store, { ...state, skill: name, owner, id, mark, heldAt });
    }
    for (const digest of contents.texts.keys()) keepFile(store, name, owner, digest, fresh.get(digest) ?? null);
    if (last)
      releaseKeptFiles(store, { skill: name, owner }, [...contents.texts.keys()], {
        now: now(),
        limit: MAX_REPLACED_FILES,
      });
  });
}

/** Null for a folder that is too large, or cannot be read. Its skill is then known by its body alone. */
function tryReading<T>(read: () => T): T | null {
  try {
    return read();
  } catch (error) {
    if (error instanceof UserError || errorCode(error)) return null;
    throw error;
  }
}

/** Keeps these skills' folders as they are now. Files are read only when a size or a time has changed. */
export async function recordFolderVersions(
  workspace: Workspace,
  skills: Iterable<Skill>,
  index: RevisionOwner['index'] = {},
): Promise<void> {
  const listGoneOwners = (name: string): string[] => findGoneOwners(workspace.store, index, name);
  for (const skill of skills) {
    const listing = skill.shadowedBy === null ? tryReading(() => listSkillFolder(skill)) : null;
    if (!listing || listing.mark === loadLatestFolderMark(workspace.store, skill.name, skill.owner)) continue;
    const contents = tryReading(() => readFolder(listing));
    const { loadRedactor } = await import('../../../core/redact/redact.ts');
    if (contents) saveFolder(workspace, listing, contents, await loadRedactor(), listGoneOwners);
  }
}

/** The same for the user's and the current project's skills, even those that have not run yet. */
export async function recordOwnSkillFolders(workspace: Workspace): Promise<void> {
  const { skills } = await listSkills(workspace, [workspace.paths.cwd]);
  await recordFolderVersions(
    workspace,
    skills.filter(({ scope }) => isOwnScope(scope)),
  );
}
