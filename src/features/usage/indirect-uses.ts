import path from 'node:path';
import { groupBy } from '../../core/base/maps.ts';
import { memoize } from '../../core/base/memoize.ts';
import { escapeRegExp } from '../../core/base/pattern.ts';
import type { IndirectUse } from '../../core/domain/indirect-use.ts';
import type { Skill } from '../../core/domain/skill.ts';
import { type Paths, resolveUserPath } from '../../core/system/paths.ts';
import type { CatalogWorkspace } from '../../engine/catalog/catalog.ts';
import type { SkillIndex } from '../../engine/catalog/identity/types.ts';
import { readInstalledBody } from '../../engine/catalog/installed-body.ts';
import { countInjections, listSkillFileReads, type SkillFileReads } from '../../engine/store/indirect-uses.ts';

export interface IndirectEvidence extends IndirectUse {
  /** Null when it was neither read for another skill nor injected. */
  readonly lastAt: number | null;
  /** Sessions in which the model read it though no skill that ran names it. That may have been a review. */
  readonly otherReads: number;
}

/** The folder of a read as a path. Null if only the shell knew it. */
function resolveFolder(paths: Paths, folder: string | null): string | null {
  const known = folder?.replace(/^\$(HOME\b|\{HOME\})/, '~') ?? null;
  if (known === null || known.startsWith('$')) return null;
  return known.startsWith('~') ? resolveUserPath(paths, known) : known;
}

/** The reads of each installed skill, by its key in the index. */
function groupReads(paths: Paths, index: SkillIndex, reads: readonly SkillFileReads[]): Map<string, SkillFileReads[]> {
  const byFolderName = groupBy(index.installed, ({ folder }) => path.basename(folder ?? ''));
  const findKey = (read: SkillFileReads): string | null => {
    const folder = resolveFolder(paths, read.folder);
    const candidates = byFolderName.get(read.skill) ?? [];
    const exact = candidates.find((skill) => [skill.folder, path.dirname(skill.realPath)].includes(folder));
    if (exact) return index.identifyInstalled(exact).key;
    return candidates.length > 0 ? index.identify({ ...read, folder }).key : null;
  };
  return groupBy(reads, (read) => findKey(read) ?? '');
}

/** Returns what the history shows of an installed skill's use, apart from invocations. */
export function loadIndirectUses(
  { paths, store }: CatalogWorkspace,
  index: SkillIndex,
): (skill: Skill) => IndirectEvidence {
  const injections = groupBy(store ? countInjections(store) : [], (use) => index.identify(use).key);
  const reads = groupReads(paths, index, store ? listSkillFileReads(store) : []);
  const bodyOf = memoize<Skill, string>(readInstalledBody);
  const countSessions = (list: readonly SkillFileReads[]): number => new Set(list.map(({ session }) => session)).size;

  return (skill) => {
    const { key } = index.identifyInstalled(skill);
    // A skill that goes through the whole library, to review it, names none of those that it reads.
    const isAskedFor = (read: SkillFileReads): boolean => {
      const name = new RegExp(`(?<![\\w-])${escapeRegExp(read.skill)}(?![\\w-])`, 'i');
      const readers = read.invoked.map((use) => index.identify(use));
      return readers.some((reader) => reader.key !== key && reader.skill !== null && name.test(bodyOf(reader.skill)));
    };
    const [all, injected] = [reads.get(key) ?? [], injections.get(key) ?? []];
    const asked = all.filter(isAskedFor);
    const lastAt = [...asked, ...injected].reduce((last, use) => Math.max(last, use.lastAt), 0);
    return {
      read: countSessions(asked),
      injected: injected.reduce((sum, { count }) => sum + count, 0),
      lastAt: lastAt || null,
      otherReads: countSessions(all) - countSessions(asked),
    };
  };
}
