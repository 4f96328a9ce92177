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

/** The keys that a skill had after this one, in order. */
function listLaterKeys(moves: ReadonlyMap<string, string>, key: string): string[] {
  const passed = new Set([key]);
  for (let next = moves.get(key); next !== undefined && !passed.has(next); next = moves.get(next)) passed.add(next);
  return [...passed].slice(1);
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

  const moves = store && unmatched.length > 0 ? loadSkillMoves(store) : new Map<string, string>();
  const gone = unmatched.filter((former) => !isStillOnDisk(former));
  const findInstalledKey = ({ key }: UnmatchedUses): string | undefined =>
    listLaterKeys(moves, key).find((later) => installed.has(later));
  const candidates = [...installed].map(([key, skill]) => ({ key, skill, uses: byOrigin.get(key) ?? [] }));
  const newMoves = findSuccessors(
    evidence,
    gone.filter((former) => !findInstalledKey(former)),
    candidates,
  );
  for (const [former, later] of newMoves) moves.set(former.key, later.key);

  const laterKeys = new Map<string, string>();
  for (const former of gone) {
    // A skill may have been renamed and then removed.
    const findLastUsedKey = (): string | undefined =>
      listLaterKeys(moves, former.key).findLast((later) => byOrigin.has(later) && !moves.has(later));
    const later = findInstalledKey(former) ?? findLastUsedKey();
    if (later !== undefined) laterKeys.set(former.key, later);
  }
  const uninstalled = unmatched.filter(({ key }) => !laterKeys.has(key));
  const joinedKeys = joinUninstalled(evidence, uninstalled);

  const finalKey = ({ key }: SkillOrigin): string => {
    const later = laterKeys.get(key) ?? key;
    return joinedKeys.get(later) ?? later;
  };
  const byKey = groupBy(latestFirst, (use) => finalKey(originOf(use)));
  const origins = new Map(uninstalled.map((origin) => [origin.key, origin]));
  const findIdentity = memoize((key: string): SkillIdentity | undefined => {
    const [skill = null, uses = []] = [installed.get(key), byKey.get(key)];
    const origin = skill ? { ...originOfInstalled(skill), name: skill.name } : origins.get(key);
    if (!origin) return undefined;
    const names = [...new Set([origin.name, ...uses.map((use) => use.skill)])];
    const isOfManyProjects = origin.kind === 'unknown' && uses.some((use) => originOf(use).key !== key);
    return {
      key,
      kind: origin.kind,
      project: isOfManyProjects ? null : origin.project,
      name: origin.name,
      names,
      skill,
      uses,
    };
  });
  const identityOf = (origin: SkillOrigin, name: string): SkillIdentity =>
    findIdentity(finalKey(origin)) ?? { ...origin, name, names: [name], skill: null, uses: [] };
  const goneByName = groupBy(
    gone.filter(({ key }) => !laterKeys.has(key)),
    ({ name }) => withoutPluginPrefix(name),
  );
  return {
    installed: skills.filter((skill) => installed.get(originOfInstalled(skill).key) === skill),
    used: [...byKey.keys()].flatMap((key) => findIdentity(key) ?? []),
    identify: (use) => identityOf(findOrigin(use), use.skill),
    identifyInstalled: (skill) => identityOf(originOfInstalled(skill), skill.name),
    listUnexplained: (skill) => {
      const possible = [skill.name, ...skill.aliases]
        .flatMap((name) => goneByName.get(withoutPluginPrefix(name)) ?? [])
        // A command's runs look like a built-in skill's, and a skill's do not.
        .filter(
          (former) => (skill.kind === 'command' || !looksBuiltIn(former)) && mayHaveBecome(evidence, former, skill),
        );
      return [...new Set(possible.map((former) => identityOf(former, former.name)))];
    },
    isInProject: (project, folder) => `${placeOf(folder).id}/`.startsWith(`${placeOf(project).id}/`),
    newMoves,
  };
}
