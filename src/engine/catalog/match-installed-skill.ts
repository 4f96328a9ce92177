import { groupBy } from '../../core/base/maps.ts';
import { type InvocationCount, MAIN_AGENT } from '../../core/domain/invocation.ts';
import type { Skill } from '../../core/domain/skill.ts';
import { listPathAndParents, toComparablePath } from '../../core/system/recorded-path.ts';

/** A name as it was called, with the folder that answered and the one that it was called in, where those are known. */
type SkillCall = Pick<InvocationCount, 'skill' | 'folder' | 'project'>;

export interface InstalledMatcher {
  /** The copy in the folder that ran, or in a later version of its plugin. */
  byFolder(call: SkillCall): Skill | null;
  /** The copy that the name reaches from the call's project. With no project, any project's copy will do. */
  byName(call: SkillCall, accepts?: (skill: Skill) => boolean): Skill | null;
}

const PLUGIN_CACHE = /\/plugins\/cache\/([^/]+\/[^/]+)\/[^/]+(\/.+)$/;

const SCOPE_RANKS = { managed: 0, user: 1, project: 2, synced: 10, plugin: 20 };

/** Sorts the copy that Claude Code takes first: skills before commands, then by scope, then the nearest project's. */
function byPrecedence(a: Skill, b: Skill): number {
  const rank = ({ kind, scope, nested }: Skill): number =>
    SCOPE_RANKS[scope] + (nested ? 6 : kind === 'command' ? 3 : 0);
  return rank(a) - rank(b) || b.owner.length - a.owner.length;
}

/** Returns a function that lists those of the skills that load in a folder, without a look at other projects' copies. */
function indexByPlace(skills: readonly Skill[], placeId: (folder: string) => string): (folder: string) => Skill[] {
  const byOwner = groupBy(skills, ({ scope, owner }) => (scope === 'project' ? placeId(owner) : null));
  return (folder) => [...listPathAndParents(placeId(folder)), null].flatMap((place) => byOwner.get(place) ?? []);
}

/** Returns a function that gives the copy of the same name that wins wherever a skill would load. */
export function createShadowFinder(namesakes: readonly Skill[]): (skill: Skill) => Skill | null {
  if (namesakes.length === 1) return () => null;
  // Only the main agent hides one copy behind another. A copy that another agent loads is not lost.
  const loadedIn = indexByPlace(
    namesakes.filter(({ agents }) => agents.includes(MAIN_AGENT)),
    toComparablePath,
  );
  return (skill) => {
    if (skill.nested || skill.agents.some((agent) => agent !== MAIN_AGENT)) return null;
    const rivals = loadedIn(skill.scope === 'project' ? skill.owner : '').sort(byPrecedence);
    // Two of a plugin's folders can come to the same name. Claude Code then takes the first.
    const isTwin = ({ scope, owner, kind }: Skill): boolean =>
      scope === 'plugin' && owner === skill.owner && kind === skill.kind;
    const winner = rivals.find((rival) => byPrecedence(rival, skill) < 0 || isTwin(rival));
    return winner && winner !== skill ? winner : null;
  };
}

function groupByEach(skills: readonly Skill[], keysOf: (skill: Skill) => readonly string[]): Map<string, Skill[]> {
  const groups = new Map<string, Skill[]>();
  for (const skill of skills) for (const key of keysOf(skill)) groups.get(key)?.push(skill) ?? groups.set(key, [skill]);
  return groups;
}

/** A plugin's folder in the cache, without its version. */
const withoutVersion = (folder: string): string => PLUGIN_CACHE.exec(folder)?.slice(1).join('') ?? folder;

export function isInPluginCache(folder: string): boolean {
  return /[/\\]plugins[/\\]cache[/\\]/.test(folder);
}

/** A folder that is no installed copy's may still tell whether a plugin's skill ran. */
function fitsFolder({ scope }: Skill, folder: string): boolean {
  if (isInPluginCache(folder)) return scope === 'plugin';
  return scope !== 'plugin' || !/\/\.claude\/skills\/[^/]+$/.test(folder);
}

/** Looks up calls as Claude Code would today. `placeId` may give several folders one id, to treat them as one. */
export function createInstalledMatcher(
  skills: readonly Skill[],
  placeId: (folder: string) => string = toComparablePath,
): InstalledMatcher {
  const inFolders = skills.filter(({ folder }) => folder !== null);
  const folderOf = (file: string): string => withoutVersion(toComparablePath(file.slice(0, -'/SKILL.md'.length)));
  const byPath = groupBy(inFolders, ({ path }) => folderOf(path));
  const byRealPath = groupBy(inFolders, ({ realPath }) => folderOf(realPath));
  const byAnyName = groupByEach(skills, ({ name, aliases }) => [name, ...aliases]);
  const placeIndexes = new Map<string, (folder: string) => Skill[]>();

  const listReachable = ({ skill: name, project }: SkillCall): readonly Skill[] => {
    const named = byAnyName.get(name) ?? [];
    if (project === null || named.length === 0) return named;
    const loadedIn = placeIndexes.get(name) ?? indexByPlace(named, placeId);
    placeIndexes.set(name, loadedIn);
    return loadedIn(project);
  };
  const byName: InstalledMatcher['byName'] = (call, accepts = () => true) => {
    const folder = toComparablePath(call.folder ?? '');
    const reachable = listReachable(call)
      .filter((skill) => fitsFolder(skill, folder))
      .sort(byPrecedence);
    const named = reachable.find((skill) => skill.name === call.skill && accepts(skill));
    if (named) return named;
    const [first, ...others] = reachable.filter((skill) => skill.name !== call.skill && accepts(skill));
    // Two plugins may both have a `review`, and then the bare name tells nothing.
    return first?.scope === 'plugin' && others.some((other) => other.name !== first.name) ? null : (first ?? null);
  };
  const byFolder: InstalledMatcher['byFolder'] = (call) => {
    const folder = withoutVersion(toComparablePath(call.folder ?? ''));
    const [first = null, second] = byPath.get(folder) ?? byRealPath.get(folder) ?? [];
    // Several projects can link to one folder.
    const isInFolder = ({ path, realPath }: Skill): boolean => [path, realPath].map(folderOf).includes(folder);
    return (second && byName({ ...call, folder: null }, isInFolder)) ?? first;
  };
  return { byFolder, byName };
}

/** The skill that a name reaches, wherever it is installed. */
export function findSkillByName(skills: readonly Skill[], name: string): Skill | null {
  return createInstalledMatcher(skills).byName({ skill: name, folder: null, project: null });
}
