import { type InvocationCount, withoutPluginPrefix } from '../../core/domain/invocation.ts';
import type { Skill } from '../../core/domain/skill.ts';

/** What the history knows of a use. */
export type SkillUse = Pick<InvocationCount, 'skill' | 'folder' | 'project'>;

const withForwardSlashes = (place: string): string =>
  place.includes('\\') || place.endsWith('/') ? place.replaceAll('\\', '/').replace(/\/+$/, '') : place;

function loadsIn(skill: Skill, project: string): boolean {
  return (
    skill.scope !== 'project' || `${withForwardSlashes(project)}/`.startsWith(`${withForwardSlashes(skill.owner)}/`)
  );
}

const SCOPE_RANKS = { managed: 0, user: 1, project: 2, synced: 10, plugin: 20 };

/** Sorts the copy that Claude Code takes first: skills before commands, then by scope, then the nearest project's. */
function byPrecedence(a: Skill, b: Skill): number {
  const rank = ({ kind, scope, nested }: Skill): number =>
    SCOPE_RANKS[scope] + (nested ? 6 : kind === 'command' ? 3 : 0);
  return rank(a) - rank(b) || b.owner.length - a.owner.length;
}

/** The copy of the same name that wins wherever this one would load. */
export function findShadowingSkill(skill: Skill, namesakes: readonly Skill[]): Skill | null {
  const hides = (other: Skill): boolean =>
    byPrecedence(other, skill) < 0 &&
    (other.scope !== 'project' || (skill.scope === 'project' && loadsIn(other, skill.owner)));
  return namesakes.filter(hides).sort(byPrecedence)[0] ?? null;
}

function matchByFolder(skills: readonly Skill[], use: SkillUse): Skill | null {
  if (use.folder === null) return null;
  const folder = withForwardSlashes(use.folder);
  const file = `${folder}/SKILL.md`;
  const exact = skills.filter((skill) => skill.folder !== null && withForwardSlashes(skill.path) === file);
  const linked = exact.length > 0 ? exact : skills.filter((skill) => withForwardSlashes(skill.realPath) === file);
  if (linked.length > 0) return matchByName(linked, use) ?? linked[0] ?? null;

  const [, market, plugin, inner] = /\/plugins\/cache\/([^/]+)\/([^/]+)\/[^/]+(\/.+)$/.exec(folder) ?? [];
  if (inner === undefined) return null;
  const isLaterVersion = (skill: Skill): boolean =>
    skill.owner === `${plugin}@${market}` && withForwardSlashes(skill.folder ?? '').endsWith(inner);
  return skills.find(isLaterVersion) ?? null;
}

function matchByName(skills: readonly Skill[], { skill: name, project }: SkillUse): Skill | null {
  const reachable = (matches: (skill: Skill) => boolean): Skill[] =>
    skills.filter((skill) => matches(skill) && (project === null || loadsIn(skill, project))).sort(byPrecedence);
  const [named] = reachable((skill) => skill.name === name);
  if (named) return named;
  const [first, ...others] = reachable((skill) => skill.aliases.includes(name));
  // Two plugins may both have a `review`, and then the bare name tells nothing.
  return first?.scope === 'plugin' && others.some((other) => other.name !== first.name) ? null : (first ?? null);
}

/** A folder that is no installed copy's may still tell whether a plugin's skill ran. */
function mayHaveRun(skills: readonly Skill[], use: SkillUse): readonly Skill[] {
  const folder = withForwardSlashes(use.folder ?? '');
  if (folder.includes('/plugins/cache/')) return skills.filter(({ scope }) => scope === 'plugin');
  return /\/\.claude\/skills\/[^/]+$/.test(folder) ? skills.filter(({ scope }) => scope !== 'plugin') : skills;
}

const lastSegment = (folder: string): string => {
  const place = withForwardSlashes(folder);
  return place.slice(place.lastIndexOf('/') + 1);
};
const indexes = new WeakMap<readonly Skill[], Map<string, Skill[]>>();

/** Skills by the last part of each name and folder. A history has thousands of uses, and each concerns few skills. */
function indexSkills(skills: readonly Skill[]): Map<string, Skill[]> {
  const known = indexes.get(skills);
  if (known) return known;
  const index = new Map<string, Skill[]>();
  for (const skill of skills) {
    const folders = skill.folder === null ? [] : [skill.folder, skill.realPath.slice(0, -'SKILL.md'.length)];
    for (const key of new Set([
      ...[skill.name, ...skill.aliases].map(withoutPluginPrefix),
      ...folders.map(lastSegment),
    ])) {
      index.set(key, [...(index.get(key) ?? []), skill]);
    }
  }
  indexes.set(skills, index);
  return index;
}

/**
 * The installed copy that a recorded use belongs to: the one in the folder that ran, or else the one that the name
 * reaches from the use's project. A use with no project may be of any project's copy.
 */
export function matchInstalledSkill(skills: readonly Skill[], use: SkillUse): Skill | null {
  const index = indexSkills(skills);
  const named = index.get(withoutPluginPrefix(use.skill)) ?? [];
  const placed = use.folder === null ? named : (index.get(lastSegment(use.folder)) ?? []);
  const related = placed === named ? named : [...new Set([...named, ...placed])];
  const only = related.length === 1 ? related[0] : undefined;
  if (only?.folder != null && only.folder === use.folder) return only;
  return matchByFolder(related, use) ?? matchByName(mayHaveRun(related, use), use);
}
