/** One file of a skill, as it was at one time. */
export interface VersionFile {
  /** From the skill's folder, with forward slashes. */
  readonly path: string;
  /** Of its content, whatever its line ends and encoding. The stored copy goes by it too. */
  readonly digest: string;
  readonly executable: boolean;
  readonly modifiedAt: number;
}

/**
 * A skill's whole folder over one stretch of time. A transcript shows only the body, so the rest is read from disk.
 * The first folder seen with a body has that body's revision id, and later ones add `.2`, `.3` and so on.
 */
export interface FolderVersion {
  readonly id: string;
  /** When it took the place of the one before. Zero for the first. */
  readonly since: number;
  /** The skill's own file comes first, and stands for its frontmatter alone. */
  readonly files: readonly VersionFile[];
}

/** The id of the body alone, as a transcript and `Skill.revision` give it. */
export function toBodyRevision(id: string): string {
  return id.replace(/\.\d+$/, '');
}

/** The revision that ran, with its folder, given the body that it loaded. `versions` are oldest first. */
function findRevisionAt(versions: readonly FolderVersion[], body: string, at: number): string {
  const withBody = ({ id }: FolderVersion): boolean => id.startsWith(body);
  return (versions.findLast((each) => withBody(each) && each.since <= at) ?? versions.find(withBody))?.id ?? body;
}

export function findInstalledRevision(
  versions: readonly FolderVersion[],
  skill: { readonly revision: string },
): string {
  return findRevisionAt(versions, skill.revision, Number.POSITIVE_INFINITY);
}

/** The same runs, with revisions that tell apart the states of the skill's folder. */
export function withFolderRevisions<Run extends { readonly at: number; readonly revision: string | null }>(
  versions: readonly FolderVersion[],
  runs: readonly Run[],
): readonly Run[] {
  if (versions.every(({ id }) => id === toBodyRevision(id))) return runs;
  return runs.map((run) => ({ ...run, revision: run.revision && findRevisionAt(versions, run.revision, run.at) }));
}

type FileState = Pick<VersionFile, 'path' | 'digest' | 'executable'>;

/** The paths that were added, removed or changed. */
export function listChangedPaths(before: readonly FileState[], after: readonly FileState[]): string[] {
  const byPath = (files: readonly FileState[]): Map<string, string> =>
    new Map(files.map(({ path, digest, executable }) => [path, `${digest} ${executable}`]));
  const [old, present] = [byPath(before), byPath(after)];
  return [...new Set([...present.keys(), ...old.keys()])].filter((path) => old.get(path) !== present.get(path));
}
