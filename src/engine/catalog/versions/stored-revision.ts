import { type FolderVersion, toBodyRevision } from '../../../core/domain/folder-version.ts';
import type { Skill } from '../../../core/domain/skill.ts';
import { splitFrontmatter } from '../../../core/text/frontmatter.ts';
import { listStoredFolderVersions, loadKeptFile } from '../../store/folder-versions.ts';
import { loadRevision } from '../../store/revisions.ts';
import type { Store } from '../../store/store.ts';

/** A skill, installed or not, with every name that its revisions may be stored under. */
export interface RevisionOwner {
  readonly name: string;
  readonly names?: readonly string[];
  readonly skill: Skill | null;
  /** The skill index that it was found in. What holds for all skills of a name is worked out once for each. */
  readonly index?: object;
}

export interface RevisionWithFolder {
  /** The skill's own file, with `\n` line ends. */
  readonly text: string;
  readonly inferred: boolean;
  /** Null when its folder was never seen on disk. */
  readonly folder: FolderVersion | null;
}

export function listOwnerNames({ name, names = [] }: RevisionOwner): string[] {
  return [...new Set([name, ...names])];
}

/** Keeps the blank lines after the frontmatter, so that line numbers hold. */
export function replaceFrontmatter(text: string, source: string): string {
  const { head, body } = splitFrontmatter(text, 'anywhere');
  if (source === '') return body;
  return `---\n${source}${head ? head.slice(head.lastIndexOf('---')) : '---\n\n'}${body}`;
}

/** Null when no such revision is stored. */
export function loadRevisionWithFolder(store: Store, owner: RevisionOwner, id: string): RevisionWithFolder | null {
  const names = listOwnerNames(owner);
  const [revision] = names.flatMap((name) => loadRevision(store, name, toBodyRevision(id)) ?? []);
  const folder = listStoredFolderVersions(store, names).findLast((version) => version.id === id) ?? null;
  if (!revision || (!folder && id !== revision.id)) return null;
  const text = revision.text.replace(/\r\n?/g, '\n') + (revision.inferred ? '\n' : '');
  const frontmatter = folder?.files[0] && loadKeptFile(store, folder.files[0].digest);
  return { text: frontmatter ? replaceFrontmatter(text, frontmatter.text) : text, inferred: revision.inferred, folder };
}
