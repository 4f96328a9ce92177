import { groupBy } from '../../../core/base/maps.ts';
import { folderName } from '../../../core/system/recorded-path.ts';
import { listFolderlessTexts } from '../../store/identity.ts';
import { looksBuiltIn } from './find-successors.ts';
import { listTexts, SAME_NAME_SIMILARITY } from './text-similarity.ts';
import type { IdentityEvidence, OriginUses } from './types.ts';

/** An origin is compared with this many namesakes at most, which keeps the work linear. */
const MAX_COMPARED = 20;
/** Of each, this many of the latest texts are compared. */
const MAX_TEXTS = 4;

/** Claude Code rewrites its own skills between versions. Two texts that one version ran, or a file's, are not both its own. */
function mayBeOneBuiltIn({ store }: IdentityEvidence, first: OriginUses, other: OriginUses): boolean {
  if (!store || !looksBuiltIn(first) || !looksBuiltIn(other)) return false;
  const texts = listFolderlessTexts(store, first.name);
  const [ours = [], theirs = []] = [first, other].map(({ uses }) =>
    texts.filter(({ id }) => uses.some(({ revision }) => revision === id)),
  );
  if ([...ours, ...theirs].some(({ onDisk }) => onDisk)) return false;
  return !ours.some((a) => theirs.some((b) => a.version === b.version));
}

/** Whether two origins of one name, neither installed, are one skill. `first` says at least as much about itself. */
function isSameSkill(evidence: IdentityEvidence, first: OriginUses, other: OriginUses): boolean {
  const { placeOf, compareTexts } = evidence;
  const [here, there] = [first, other].map(({ project }) => (project === null ? null : placeOf(project)));
  const [ours = [], theirs = []] = [first, other].map(({ uses }) => listTexts(uses).slice(0, MAX_TEXTS));
  const areAlike = (): boolean => ours.some((a) => theirs.some((b) => compareTexts(a, b) >= SAME_NAME_SIMILARITY));
  const shareText = ours.some((a) => theirs.some((b) => a.id === b.id));

  if (first.kind === 'project' && other.kind === 'project') {
    if (!here?.lost && !there?.lost) return false;
    // A text of a few words is the same in two projects by chance, and needs the folder's name to back it.
    return areAlike() || (shareText && folderName(first.project ?? '') === folderName(other.project ?? ''));
  }
  if (first.kind === 'built-in' || other.kind === 'built-in') return looksBuiltIn(first) && looksBuiltIn(other);
  if (other.kind !== 'unknown') return areAlike();
  if (first.kind === 'plugin' || shareText || areAlike()) return true;
  const isSameProject = here && there && (here.repository ?? here.id) === (there.repository ?? there.id);
  // With no text of its own, a use has only its name and its project to go by.
  if (theirs.length === 0) return first.kind !== 'project' || there === null || Boolean(isSameProject);
  return looksBuiltIn(other) ? mayBeOneBuiltIn(evidence, first, other) : Boolean(isSameProject);
}

function joinNamesakes(evidence: IdentityEvidence, origins: readonly OriginUses[]): [string, string][] {
  // Those that say most about themselves come first, for the others to join.
  const rank = ({ kind, uses }: OriginUses): number =>
    kind !== 'unknown' ? 0 : uses.some(({ revision }) => revision) ? 1 : 2;
  const firsts: OriginUses[] = [];
  return origins
    .toSorted((a, b) => rank(a) - rank(b))
    .map((origin) => {
      const joined = firsts.find((first) => isSameSkill(evidence, first, origin));
      if (!joined && firsts.length < MAX_COMPARED) firsts.push(origin);
      return [origin.key, (joined ?? origin).key];
    });
}

/**
 * Of skills that are not installed, those with one name are one skill when their texts are alike, unless they are known
 * to be of different projects. Returns, for each origin's key, the key of the skill that it is part of.
 */
export function joinUninstalled(evidence: IdentityEvidence, origins: readonly OriginUses[]): Map<string, string> {
  const byName = groupBy(origins, ({ name }) => name);
  return new Map([...byName.values()].flatMap((namesakes) => joinNamesakes(evidence, namesakes)));
}
