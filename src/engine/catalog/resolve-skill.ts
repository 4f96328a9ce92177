import { findClosestWord } from '../../core/base/closest-word.ts';
import { UserError } from '../../core/base/user-error.ts';
import { withoutPluginPrefix } from '../../core/domain/invocation.ts';
import type { Skill } from '../../core/domain/skill.ts';
import { listInvocations } from '../store/invocations.ts';
import type { Workspace } from '../store/workspace.ts';
import { listSkills } from './catalog.ts';
import { loadSkillIndex, toIndexedSkill } from './identity/load-skill-index.ts';
import type { IndexedSkill, SkillIdentity } from './identity/types.ts';
import { findSkillByName } from './match-installed-skill.ts';

export interface ResolvedSkill {
  /** The canonical name. */
  readonly name: string;
  /** Null when it is only in the history. */
  readonly skill: Skill | null;
  /** With those that it had before, where they are known. */
  readonly names?: readonly string[];
}

const MIN_PART_LENGTH = 3;
const MAX_SUGGESTIONS = 3;

const foldCase = (name: string): string => name.normalize().toLowerCase();

/** The one matching name, or null when none matches. Throws when several do. */
function requireSingleMatch(typed: string, matches: readonly string[]): string | null {
  const names = [...new Set(matches)].sort();
  if (names.length > 1) {
    throw new UserError(`"${typed}" could be any of ${names.join(', ')}.`, 'Give the full name of one of them.');
  }
  return names[0] ?? null;
}

/** "Did you mean …?" for a name that is mistyped, or only a part of one. Null when no known name is like it. */
export function suggestSkillNames(typed: string, known: readonly string[]): string | null {
  const near = findClosestWord(typed, [...known, ...known.map(withoutPluginPrefix)]);
  const meant = known.find((name) => name === near) ?? known.find((name) => withoutPluginPrefix(name) === near);
  const longer = typed.length < MIN_PART_LENGTH ? [] : known.filter((name) => foldCase(name).includes(foldCase(typed)));
  const names = [...new Set([...(meant ? [meant] : []), ...longer.sort()])].slice(0, MAX_SUGGESTIONS);
  return names.length > 0 ? `Did you mean ${names.join(' or ')}?` : null;
}

function unknownSkillError(typed: string, known: readonly string[]): UserError {
  return new UserError(
    `No skill named "${typed}" is installed or in the history.`,
    suggestSkillNames(typed, known) ?? 'To see the names: skill-health usage --all-projects',
  );
}

/**
 * The skill that a person means by a name, with or without a slash, or by an alias. What loads in the current folder
 * comes first, then the other projects of the history, then the history itself. A former name gives the renamed skill,
 * and a run's id the skill that ran.
 */
export async function resolveSkill(workspace: Workspace, typedName: string): Promise<IndexedSkill> {
  const { paths } = workspace;
  const typed = typedName.trim().replace(/^\//, '');
  const here = (await listSkills(workspace, [paths.cwd])).skills;
  const index = await loadSkillIndex(workspace);
  const anywhere = index.installed;
  const recorded = index.used.flatMap(({ names }) => names);
  const installed = anywhere.map(({ name }) => name);
  const matchingNames = (skills: readonly Skill[]): string[] =>
    skills
      .filter(({ name, aliases }) => [name, ...aliases].map(foldCase).includes(foldCase(typed)))
      .map(({ name }) => name);

  const name =
    installed.find((candidate) => candidate === typed) ??
    requireSingleMatch(typed, matchingNames(here)) ??
    requireSingleMatch(typed, matchingNames(anywhere)) ??
    recorded.find((candidate) => candidate === typed) ??
    requireSingleMatch(
      typed,
      recorded.filter((candidate) =>
        [candidate, withoutPluginPrefix(candidate)].map(foldCase).includes(foldCase(typed)),
      ),
    );
  if (name === null) {
    const [run] = /^[\da-f]{8,}$/.test(typed) ? listInvocations(workspace.store, { idStart: typed }) : [];
    if (run) return { ...index.identify(run), index, chosenAs: typed };
    throw unknownSkillError(typed, [...installed, ...recorded]);
  }
  // `apps/web:ship` means that package's copy, whatever else is named `ship`.
  const ofPackage = [...here, ...anywhere].find(
    (skill) => skill.scope === 'project' && typed.endsWith(`:${name}`) && skill.aliases.includes(typed),
  );
  if (ofPackage) return { ...toIndexedSkill(index, ofPackage), chosenAs: typed };

  const copies = (skills: readonly Skill[]): Skill[] => skills.filter((skill) => skill.name === name);
  const used = index.used.filter(({ names }) => names.includes(name));
  // When several other projects have a copy, prefer the one that ran last.
  const lastUsed = used.find(({ skill }) => skill?.name === name)?.skill;
  const skill = findSkillByName(copies(here), name) ?? lastUsed ?? copies(anywhere)[0];
  if (skill) return toIndexedSkill(index, skill);
  const isHere = ({ project }: { readonly project: string | null }): boolean =>
    project !== null && index.isInProject(project, paths.cwd);
  const ofThisProject = used.find(isHere) ?? used.find(({ uses }) => uses.some(isHere));
  return { ...((ofThisProject ?? used[0]) as SkillIdentity), index };
}
