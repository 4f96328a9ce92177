import { type FolderVersion, toBodyRevision } from '../../../core/domain/folder-version.ts';
import type { Contender, ReferenceFile } from '../../../core/domain/trial.ts';
import { encodeText, readText } from '../../../core/system/read-text.ts';
import { splitFrontmatter } from '../../../core/text/frontmatter.ts';
import { loadKeptFile } from '../../store/folder-versions.ts';
import type { Store } from '../../store/store.ts';
import { readReferenceFiles } from '../reference-files.ts';
import { digestFile, isVersioned } from './read-folder.ts';
import { loadRevisionWithFolder, type RevisionOwner, replaceFrontmatter } from './stored-revision.ts';

/** An unchanged file is taken from disk, where it is whole and not redacted. `lost` changed, and have no stored copy. */
function restoreFiles(
  store: Store,
  folder: FolderVersion,
  current: readonly ReferenceFile[],
): { readonly files: ReferenceFile[]; readonly lost: string[] } {
  const files = current.filter(({ path }) => !isVersioned(path));
  const lost: string[] = [];
  for (const { path, digest, executable } of folder.files.slice(1)) {
    const present = current.find((file) => file.path === path);
    const isSame = present !== undefined && digestFile(Buffer.from(present.base64, 'base64')) === digest;
    const kept = isSame ? null : loadKeptFile(store, digest);
    const base64 = kept ? encodeText(kept.text, kept).toString('base64') : present?.base64;
    if (base64 !== undefined) files.push({ path, base64, executable });
    if (!isSame && !kept) lost.push(path);
  }
  return { files, lost };
}

/** An earlier revision with its own files. Where those were never seen it gets the installed ones. Null when not stored. */
export function loadRevisionContender(store: Store, owner: RevisionOwner, id: string): Contender | null {
  const revision = loadRevisionWithFolder(store, owner, id);
  if (!revision) return null;
  const { name, skill } = owner;
  const file = skill?.path ?? null;
  // A transcript shows no frontmatter.
  const front = revision.inferred && file ? splitFrontmatter(readText(file) ?? '', 'anywhere').source : null;
  const text = front ? replaceFrontmatter(revision.text, front.replaceAll('\r\n', '\n')) : revision.text;
  const current = file ? readReferenceFiles({ file, text, wholeFolder: skill?.kind === 'skill', trusted: true }) : [];
  const { files, lost } = revision.folder
    ? restoreFiles(store, revision.folder, current)
    : { files: current, lost: [] };
  const source = [
    `an earlier text of ${name}`,
    revision.inferred && 'pieced together from a transcript',
    !revision.folder && files.length > 0 && 'with the installed files, since its own were never seen',
    lost.length > 0 && `without its own ${lost.join(', ')}, of which no copy is kept`,
  ];
  return {
    name: `${name}@${id}`,
    source: source.filter(Boolean).join(', '),
    text,
    revision: toBodyRevision(id),
    files,
    file,
    installedAs: name,
  };
}
