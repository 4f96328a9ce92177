import { bareName, type Tally } from '../../core/domain/invocation.ts';
import type { Skill } from '../../core/domain/skill.ts';

/** What the history knows of a use. */
export type Use = Pick<Tally, 'skill' | 'folder' | 'project'>;

const slashed = (place: string): string =>
  place.includes('\\') || place.endsWith('/') ? place.replaceAll('\\', '/').replace(/\/+$/, '') : place;

function loadsIn(skill: Skill, project: string): boolean {
  return skill.scope !== 'project' || `${slashed(project)}/`.startsWith(`${slashed(skill.owner)}/`);
}

/** Sorts the copy that Claude Code takes first: skills before commands, then the user's, then the nearest project's. */
function byPrecedence(a: Skill, b: Skill): number {
  const rank = ({ kind, scope }: Skill): number =>
    scope === 'plugin' ? 4 + Number(kind === 'command') : 2 * Number(kind === 'command') + Number(scope === 'project');
  return rank(a) - rank(b) || b.owner.length - a.owner.length;
}

/** The copy of the same name that wins wherever this one would load. */
export function shadowOf(skill: Skill, namesakes: readonly Skill[]): Skill | null {
  const hides = (other: Skill): boolean =>
    byPrecedence(other, skill) < 0 &&
    (other.scope !== 'project' || (skill.scope === 'project' && loadsIn(other, skill.owner)));
  return namesakes.filter(hides).sort(byPrecedence)[0] ?? null;
}

function byFolder(skills: readonly Skill[], use: Use): Skill | null {
  if (use.folder === null) return null;
  const folder = slashed(use.folder);
  const file = `${folder}/SKILL.md`;
  const exact = skills.filter((skill) => skill.folder !== null && slashed(skill.path) === file);
  const linked = exact.length > 0 ? exact : skills.filter((skill) => slashed(skill.realPath) === file);
  if (linked.length > 0) return byName(linked, use) ?? linked[0] ?? null;

  const [, market, plugin, inner] = /\/plugins\/cache\/([^/]+)\/([^/]+)\/[^/]+(\/.+)$/.exec(folder) ?? [];
  if (inner === undefined) return null;
  const isLaterVersion = (skill: Skill): boolean =>
    skill.owner === `${plugin}@${market}` && slashed(skill.folder ?? '').endsWith(inner);
  return skills.find(isLaterVersion) ?? null;
}

function byName(skills: readonly Skill[], { skill: name, project }: Use): Skill | null {
  const reachable = (matches: (skill: Skill) => boolean): Skill[] =>
    skills.filter((skill) => matches(skill) && (project === null || loadsIn(skill, project))).sort(byPrecedence);
  const [named] = reachable((skill) => skill.name === name);
  if (named) return named;
  const [first, ...others] = reachable((skill) => skill.aliases.includes(name));
  // Two plugins may both have a `review`, and then the bare name tells nothing.
  return first?.scope === 'plugin' && others.some((other) => other.name !== first.name) ? null : (first ?? null);
}

/** A folder that is no installed copy's may still tell whether a plugin's skill ran. */
function mayHaveRun(skills: readonly Skill[], use: Use): readonly Skill[] {
  const folder = slashed(use.folder ?? '');
  if (folder.includes('/plugins/cache/')) return skills.filter(({ scope }) => scope === 'plugin');
  return /\/\.claude\/skills\/[^/]+$/.test(folder) ? skills.filter(({ scope }) => scope !== 'plugin') : skills;
}

const leafOf = (folder: string): string => {
  const place = slashed(folder);
  return place.slice(place.lastIndexOf('/') + 1);
};
const indexes = new WeakMap<readonly Skill[], Map<string, Skill[]>>();

/** Skills by the last part of each name and folder. A history has thousands of uses, and each concerns few skills. */
function indexOf(skills: readonly Skill[]): Map<string, Skill[]> {
  const known = indexes.get(skills);
  if (known) return known;
  const index = new Map<string, Skill[]>();
  for (const skill of skills) {
    const folders = skill.folder === null ? [] : [skill.folder, skill.realPath.slice(0, -'SKILL.md'.length)];
    for (const key of new Set([...[skill.name, ...skill.aliases].map(bareName), ...folders.map(leafOf)])) {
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
export function skillFor(skills: readonly Skill[], use: Use): Skill | null {
  const index = indexOf(skills);
  const named = index.get(bareName(use.skill)) ?? [];
  const placed = use.folder === null ? named : (index.get(leafOf(use.folder)) ?? []);
  const related = placed === named ? named : [...new Set([...named, ...placed])];
  const only = related.length === 1 ? related[0] : undefined;
  if (only?.folder != null && only.folder === use.folder) return only;
  return byFolder(related, use) ?? byName(mayHaveRun(related, use), use);
}
