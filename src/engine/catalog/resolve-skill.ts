import { findClosestWord } from '../../core/base/closest-word.ts';
import { UserError } from '../../core/base/user-error.ts';
import { withoutPluginPrefix } from '../../core/domain/invocation.ts';
import type { Skill } from '../../core/domain/skill.ts';
import { countInvocationsBySkill, listAgentRuns, listProjects } from '../store/invocations.ts';
import type { Workspace } from '../store/workspace.ts';
import { listSkills } from './catalog.ts';
import { matchInstalledSkill } from './match-installed-skill.ts';

export interface ResolvedSkill {
  /** The canonical name. */
  readonly name: string;
  /** Null when it is only in the history. */
  readonly skill: Skill | null;
}

const foldCase = (name: string): string => name.normalize().toLowerCase();

/** The one matching name, or null when none matches. Throws when several do. */
function requireSingleMatch(typed: string, matches: readonly string[]): string | null {
  const names = [...new Set(matches)].sort();
  if (names.length > 1) {
    throw new UserError(`"${typed}" could be any of ${names.join(', ')}.`, 'Give the full name of one of them.');
  }
  return names[0] ?? null;
}

function unknownSkillError(typed: string, known: readonly string[]): UserError {
  const near = findClosestWord(typed, [...known, ...known.map(withoutPluginPrefix)]);
  const meant = known.find((name) => name === near) ?? known.find((name) => withoutPluginPrefix(name) === near);
  return new UserError(
    `No skill named "${typed}" is installed or in the history.`,
    meant ? `Did you mean ${meant}?` : 'Run skill-usage --all-projects to see the names.',
  );
}

/**
 * The skill that a person means by a name, with or without a slash, or by an alias. What loads in the current folder
 * comes first, then the other projects of the history, then the history itself.
 */
export async function resolveSkill(workspace: Workspace, typedName: string): Promise<ResolvedSkill> {
  const { store, paths } = workspace;
  const typed = typedName.trim().replace(/^\//, '');
  const here = (await listSkills(workspace, [paths.cwd])).skills;
  const copyHere = (name: string): Skill | null =>
    matchInstalledSkill(
      here.filter((skill) => skill.name === name),
      { skill: name, folder: null, project: null },
    );
  const exact = copyHere(typed);
  if (exact) return { name: typed, skill: exact };

  const projects = listProjects(store).map(({ project }) => project);
  const anywhere = (await listSkills(workspace, [paths.cwd, ...projects])).skills;
  const uses = countInvocationsBySkill(store).sort((a, b) => b.lastAt - a.lastAt);
  const recorded = [...uses, ...listAgentRuns(store)].map(({ skill }) => skill);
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
  if (name === null) throw unknownSkillError(typed, [...installed, ...recorded]);

  // When several projects have a copy, prefer the one that ran last.
  const copies = anywhere.filter((skill) => skill.name === name);
  const lastUsed = uses.flatMap((use) => (use.skill === name && matchInstalledSkill(copies, use)) || [])[0];
  return { name, skill: copyHere(name) ?? lastUsed ?? copies[0] ?? null };
}
