import { groupBy } from '../../../core/base/maps.ts';
import { memoize } from '../../../core/base/memoize.ts';
import { type InvocationCount, withoutPluginPrefix } from '../../../core/domain/invocation.ts';
import type { Skill } from '../../../core/domain/skill.ts';
import { listPathAndParents, toComparablePath } from '../../../core/system/recorded-path.ts';
import { loadSkillMoves } from '../../store/identity.ts';
import type { CatalogWorkspace } from '../catalog.ts';
import {
  findSuccessors,
  isStillOnDisk,
  looksBuiltIn,
  mayHaveBecome,
  type SuccessorCandidate,
} from './find-successors.ts';
import { joinUninstalled } from './join-uninstalled.ts';
import { createOriginFinder, findOwningProject, findProjectOfSkill } from './origins.ts';
import { createPlaceFinder } from './places.ts';
import { createTextComparer } from './text-similarity.ts';
import type { SkillIdentity, SkillIndex, SkillOrigin, UnmatchedUses } from './types.ts';

export interface BuiltSkillIndex extends SkillIndex {
  /** Moves and renames that were not known before. */
  readonly newMoves: ReadonlyMap<UnmatchedUses, SuccessorCandidate>;
}

/** Follows stored moves to a skill that is installed now. */
function followMoves(moves: Map<string, string>, installed: ReadonlyMap<string, Skill>, key: string): string | null {
  const passed = new Set<string>();
  for (let next = moves.get(key); next !== undefined && !passed.has(next); next = moves.get(next)) {
    if (installed.has(next)) return next;
    passed.add(next);
  }
  return null;
}

/** The current folder's copies come first, so that they stand for their clones. */
function sortCopies(cwd: string, skills: readonly Skill[]): Skill[] {
  const here = listPathAndParents(toComparablePath(cwd));
  const rank = ({ scope, owner, kind }: Skill): number =>
    2 * Number(kind === 'command') + Number(scope === 'project' && !here.includes(toComparablePath(owner)));
  return [...groupBy(skills, rank)].sort(([a], [b]) => a - b).flatMap(([, copies]) => copies);
}

/** Decides which skill each use belongs to: by where it ran, then by known moves, then by its text. */
export function buildSkillIndex(
  workspace: CatalogWorkspace,
  skills: readonly Skill[],
  recorded: readonly InvocationCount[],
): BuiltSkillIndex {
  const { paths, store } = workspace;
  const placeOf = createPlaceFinder(workspace, [
    ...skills.flatMap((skill) => findProjectOfSkill(paths, skill) ?? []),
    ...[...new Set(recorded.map(({ folder }) => folder))].flatMap((folder) => findOwningProject(paths, folder) ?? []),
  ]);
  const evidence = { ...workspace, placeOf, compareTexts: createTextComparer(store) };
  const { installed, originOfInstalled, findOrigin } = createOriginFinder(evidence, sortCopies(paths.cwd, skills));

  const latestFirst = recorded.toSorted((a, b) => b.lastAt - a.lastAt);
  const originOf = memoize<InvocationCount, SkillOrigin>(findOrigin);
  const byOrigin = groupBy(latestFirst, (use) => originOf(use).key);
  const unmatched = [...byOrigin]
    .filter(([key]) => !installed.has(key))
    .map(([, uses]): UnmatchedUses => ({ ...originOf(uses[0]), name: uses[0].skill, uses }));

  const finalKeys = new Map<string, string>();
  const isOpen = ({ key }: UnmatchedUses): boolean => !finalKeys.has(key);
  const moves = store && unmatched.length > 0 ? loadSkillMoves(store) : new Map<string, string>();
  for (const former of unmatched) {
    const later = followMoves(moves, installed, former.key);
    if (later !== null && !isStillOnDisk(former)) finalKeys.set(former.key, later);
  }
  const candidates = [...installed].map(([key, skill]) => ({ key, skill, uses: byOrigin.get(key) ?? [] }));
  const newMoves = findSuccessors(evidence, unmatched.filter(isOpen), candidates);
  for (const [former, later] of newMoves) finalKeys.set(former.key, later.key);
  const uninstalled = unmatched.filter(isOpen);
  for (const [key, joined] of joinUninstalled(evidence, uninstalled)) finalKeys.set(key, joined);

  const finalKey = ({ key }: SkillOrigin): string => finalKeys.get(key) ?? key;
  const byKey = groupBy(latestFirst, (use) => finalKey(originOf(use)));
  const origins = new Map(uninstalled.map((origin) => [origin.key, origin]));
  const findIdentity = memoize((key: string): SkillIdentity | undefined => {
    const [skill = null, uses = []] = [installed.get(key), byKey.get(key)];
    const origin = skill ? { ...originOfInstalled(skill), name: skill.name } : origins.get(key);
    if (!origin) return undefined;
    const names = [...new Set([origin.name, ...uses.map((use) => use.skill)])];
    return { key, kind: origin.kind, project: origin.project, name: origin.name, names, skill, uses };
  });
  const identityOf = (origin: SkillOrigin, name: string): SkillIdentity =>
    findIdentity(finalKey(origin)) ?? { ...origin, name, names: [name], skill: null, uses: [] };
  const goneByName = groupBy(uninstalled, ({ name }) => withoutPluginPrefix(name));
  return {
    installed: skills.filter((skill) => installed.get(originOfInstalled(skill).key) === skill),
    used: [...byKey.keys()].flatMap((key) => findIdentity(key) ?? []),
    identify: (use) => identityOf(findOrigin(use), use.skill),
    identifyInstalled: (skill) => identityOf(originOfInstalled(skill), skill.name),
    listUnexplained: (skill) => {
      const possible = [skill.name, ...skill.aliases]
        .flatMap((name) => goneByName.get(withoutPluginPrefix(name)) ?? [])
        .filter((former) => !looksBuiltIn(former) && mayHaveBecome(evidence, former, skill) && !isStillOnDisk(former));
      return [...new Set(possible.map((former) => identityOf(former, former.name)))];
    },
    isInProject: (project, folder) => `${placeOf(folder).id}/`.startsWith(`${placeOf(project).id}/`),
    newMoves,
  };
}
