import path from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { FileChange } from '../../../core/domain/file-change.ts';
import type { Contender } from '../../../core/domain/trial.ts';
import type { Redact } from '../../../core/redact/redact.ts';
import { splitFrontmatter } from '../../../core/text/frontmatter.ts';
import { loadKeptFile } from '../../store/folder-versions.ts';
import type { Store } from '../../store/store.ts';
import { decodeFile, digestFile, isVersioned, mayKeepText } from './read-folder.ts';
import { loadRevisionWithFolder, type RevisionOwner } from './stored-revision.ts';

/** Comparing two long texts with nothing in common takes minutes. */
const MAX_CHANGED_LINES = 5000;

interface ComparableFile {
  readonly digest: string;
  readonly executable: boolean;
  readonly readText: () => string | null;
}

/** One side of a comparison. Its texts are redacted, so that a stored one and one from disk agree. */
export interface ComparableSkill {
  readonly text: string;
  /** It comes from a transcript, which shows no frontmatter. */
  readonly inferred: boolean;
  /** Null when they were never seen. */
  readonly files: ReadonlyMap<string, ComparableFile> | null;
}

export function loadComparableRevision(store: Store, owner: RevisionOwner, id: string): ComparableSkill | null {
  const revision = loadRevisionWithFolder(store, owner, id);
  if (!revision) return null;
  const files = revision.folder?.files.slice(1).map(({ path, digest, executable }) => {
    return [path, { digest, executable, readText: () => loadKeptFile(store, digest)?.text ?? null }] as const;
  });
  return { text: revision.text, inferred: revision.inferred, files: files ? new Map(files) : null };
}

export function toComparableSkill({ text, files }: Pick<Contender, 'text' | 'files'>, redact: Redact): ComparableSkill {
  const entries = files
    .filter((file) => isVersioned(file.path))
    .map(({ path, base64, executable }) => {
      const bytes = Buffer.from(base64, 'base64');
      const decoded = decodeFile(bytes);
      const readText = (): string | null => (decoded && mayKeepText(path, bytes) ? redact(decoded.text) : null);
      return [path, { digest: digestFile(bytes, decoded), executable, readText }] as const;
    });
  return { text: redact(text ?? ''), inferred: false, files: new Map(entries) };
}

function formatPatch(file: string, before: string | undefined, after: string | undefined): string | null {
  const toLines = (text: string = ''): string => text.replaceAll('\r\n', '\n').replace(/(?<=[^\n])$/, '\n');
  const names = [
    before === undefined ? '/dev/null' : `a/${file}`,
    after === undefined ? '/dev/null' : `b/${file}`,
  ] as const;
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY, maxEditLength: MAX_CHANGED_LINES };
  return createTwoFilesPatch(...names, toLines(before), toLines(after), undefined, undefined, options) ?? null;
}

function compareFile(path: string, before?: ComparableFile, after?: ComparableFile): FileChange[] {
  const changes: FileChange[] = [];
  if (before?.digest !== after?.digest) {
    const [old, present] = [before?.readText(), after?.readText()];
    const patch = old === null || present === null ? null : formatPatch(path, old, present);
    changes.push({ path, change: before ? (after ? 'edited' : 'removed') : 'added', patch });
  }
  if (before && after && before.executable !== after.executable)
    changes.push({ path, change: after.executable ? 'made executable' : 'no longer executable', patch: null });
  return changes;
}

/** A side without frontmatter borrows the other's, which would otherwise show as added. */
function ownText({ text, inferred }: ComparableSkill, other: ComparableSkill): string {
  const borrowed = inferred && splitFrontmatter(other.text, 'anywhere').head;
  return (borrowed ? borrowed + text : text).trimEnd();
}

/** The skill's own file comes first. Other files are compared only when both sides have them. */
export function compareSkills({ skill }: RevisionOwner, before: ComparableSkill, after: ComparableSkill): FileChange[] {
  const own = path.basename(skill?.path ?? 'SKILL.md');
  const [old, present] = [ownText(before, after), ownText(after, before)];
  // A commit from before the skill was added has no text.
  const asFile = (text: string): ComparableFile | undefined =>
    text === '' ? undefined : { digest: text, executable: false, readText: () => text };
  const changes = compareFile(own, asFile(old), asFile(present));
  if (!before.files || !after.files) return changes;
  for (const file of [...new Set([...before.files.keys(), ...after.files.keys()])].sort())
    changes.push(...compareFile(file, before.files.get(file), after.files.get(file)));
  return changes;
}
