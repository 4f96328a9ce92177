import { groupBy } from '../../../core/base/maps.ts';
import { memoize } from '../../../core/base/memoize.ts';
import { type InvocationCount, withoutPluginPrefix } from '../../../core/domain/invocation.ts';
import type { Skill } from '../../../core/domain/skill.ts';
import { listPathAndParents, toComparablePath } from '../../../core/system/recorded-path.ts';
import type { CatalogWorkspace } from '../catalog.ts';
import { looksBuiltIn, mayHaveBecome } from './find-successors.ts';
import { type FollowedMoves, followMoves } from './follow-moves.ts';
import { joinUninstalled } from './join-uninstalled.ts';
import { createOriginFinder, findOwningProject, findProjectOfSkill } from './origins.ts';
import { createTextComparer } from './text-similarity.ts';
import type { OriginUses, SkillIdentity, SkillIndex, SkillOrigin } from './types.ts';
import { createPlaceFinder } from './worktree-places.ts';

export type BuiltSkillIndex = SkillIndex & Pick<FollowedMoves, 'newMoves'>;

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
  const all = [...byOrigin.values()].map((uses): OriginUses => ({ ...originOf(uses[0]), name: uses[0].skill, uses }));
  const candidates = [...installed].map(([key, skill]) => ({ key, skill, uses: byOrigin.get(key) ?? [] }));
  const copies = groupBy(skills, (skill) => originOfInstalled(skill).key);
  const { laterKeys, newMoves, vanished } = followMoves(evidence, all, candidates, copies);
  const uninstalled = all.filter(({ key }) => !installed.has(key) && !laterKeys.has(key));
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
  const goneByName = groupBy(vanished, ({ name }) => withoutPluginPrefix(name));
  return {
    installed: skills.filter((skill) => {
      const { key } = originOfInstalled(skill);
      return installed.get(key) === skill && !laterKeys.has(key);
    }),
    used: [...byKey.keys()].flatMap((key) => findIdentity(key) ?? []),
    identify: (use) => identityOf(findOrigin(use), use.skill),
    identifyInstalled: (skill) => identityOf(originOfInstalled(skill), skill.name),
    countCopies: (skill) => copies.get(originOfInstalled(skill).key)?.length ?? 1,
    listUnexplained: (skill) => {
      const possible = [skill.name, ...skill.aliases]
        .flatMap((name) => goneByName.get(withoutPluginPrefix(name)) ?? [])
        // A command's runs look like a built-in skill's, and a skill's do not.
        .filter(
          (former) => (skill.kind === 'command' || !looksBuiltIn(former)) && mayHaveBecome(evidence, former, skill),
        );
      return [...new Set(possible.map((former) => identityOf(former, former.name)))];
    },
    identifyFolder: (folder) => placeOf(folder).id,
    isInProject: (project, folder) => `${placeOf(folder).id}/`.startsWith(`${placeOf(project).id}/`),
    newMoves,
  };
}
