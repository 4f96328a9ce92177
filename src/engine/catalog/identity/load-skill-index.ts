import fs from 'node:fs';
import path from 'node:path';
import { findSkillProject } from '../../../agents/registry/agents.ts';
import type { InvocationCount } from '../../../core/domain/invocation.ts';
import type { Skill } from '../../../core/domain/skill.ts';
import { isWithin } from '../../../core/system/paths.ts';
import { toMainCheckoutPath } from '../../../core/system/real-folders.ts';
import { toComparablePath } from '../../../core/system/recorded-path.ts';
import { inheritOutcomes, saveSkillMove } from '../../store/identity.ts';
import { countInvocationsBySkill, listProjects } from '../../store/invocations.ts';
import { type CatalogWorkspace, listSkills } from '../catalog.ts';
import { buildSkillIndex } from './skill-index.ts';
import type { IndexedSkill, SkillIndex } from './types.ts';

export interface LoadedSkillIndex extends SkillIndex {
  /** Messages about files that could not be read. */
  readonly problems: readonly string[];
}

/** The folders, and those below them, such as a monorepo's packages, whose skills ran in a session there. */
function withPackages(folders: readonly string[], uses: readonly InvocationCount[]): string[] {
  const wanted = new Set(folders);
  const packages = uses.flatMap(({ project, folder }) => {
    const owner = project !== null && wanted.has(project) ? findSkillProject(folder) : null;
    return owner !== null && owner !== project && isWithin(project ?? '', owner) ? owner : [];
  });
  return [...folders, ...[...new Set(packages)].filter((owner) => toMainCheckoutPath(owner) === owner)];
}

/** Main checkouts come before worktrees, and recent projects first, so that their copies stand for the others. */
function listAllFolders({ paths, store }: CatalogWorkspace, uses: readonly InvocationCount[]): string[] {
  const seen = [...(store ? listProjects(store) : []), ...uses].sort((a, b) => b.lastAt - a.lastAt);
  const existing = [...new Set(seen.flatMap(({ project }) => project ?? []))].filter((folder) => fs.existsSync(folder));
  return withPackages([...new Set([paths.cwd, ...existing.map(toMainCheckoutPath), ...existing])], uses);
}

/** The uses in the store. A cabinet member's runs as a sub-agent are among them, with a count of 0. */
export function listStoredUses({ paths, store }: CatalogWorkspace): InvocationCount[] {
  return store ? countInvocationsBySkill(store, paths.claude + path.sep) : [];
}

/** The skills of every project in the history, and whose each use is. It remembers the moves and renames that it finds. */
export async function loadSkillIndex(
  workspace: CatalogWorkspace,
  uses: readonly InvocationCount[] = listStoredUses(workspace),
): Promise<LoadedSkillIndex> {
  const { store } = workspace;
  const { skills, problems } = await listSkills(workspace, listAllFolders(workspace, uses));
  const { newMoves, ...index } = buildSkillIndex(workspace, skills, uses);
  for (const [{ key, name, project }, later] of newMoves) {
    store?.write(() => {
      saveSkillMove(store, { former: key, later: later.key, project: project && toComparablePath(project) });
      inheritOutcomes(store, name, later.skill.name);
    });
  }
  return { ...index, problems };
}

/** The same for the current folder's skills alone, which is quicker. Other projects' skills count as not installed. */
export async function loadLocalSkillIndex(
  workspace: CatalogWorkspace,
  uses: readonly InvocationCount[],
): Promise<LoadedSkillIndex> {
  const { skills, problems } = await listSkills(workspace, withPackages([workspace.paths.cwd], uses));
  const { newMoves, ...index } = buildSkillIndex(workspace, skills, uses);
  if (newMoves.size === 0 && skills.every((skill) => index.listUnexplained(skill).length === 0))
    return { ...index, problems };
  // Another project's skill may fit those uses better, so they are decided with all of them in view.
  return { ...(await loadSkillIndex(workspace, uses)), installed: index.installed, problems };
}

/** `skill` may be any clone's copy. */
export function toIndexedSkill(index: SkillIndex, skill: Skill): IndexedSkill {
  return { ...index.identifyInstalled(skill), skill, index };
}
