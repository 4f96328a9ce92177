import path from 'node:path';
import { hasBuiltInName } from '../../../agents/claude/skills/built-in.ts';
import { AGENTS, findSkillProject } from '../../../agents/registry/agents.ts';
import { groupBy } from '../../../core/base/maps.ts';
import { memoize } from '../../../core/base/memoize.ts';
import { MAIN_AGENT } from '../../../core/domain/invocation.ts';
import type { Skill } from '../../../core/domain/skill.ts';
import type { Paths } from '../../../core/system/paths.ts';
import { tryRealPath } from '../../../core/system/real-folders.ts';
import { findHomePart, folderName, toComparablePath } from '../../../core/system/recorded-path.ts';
import { listFolderChanges, listFolderlessTexts } from '../../store/identity.ts';
import { createInstalledMatcher, isInPluginCache } from '../match-installed-skill.ts';
import { shareAgent } from '../shared-skills.ts';
import { SAME_NAME_SIMILARITY } from './text-similarity.ts';
import type { IdentityEvidence, SkillOrigin, SkillUse } from './types.ts';

/** The project whose skills folder holds this folder. Null for a personal skill, also under an earlier home folder. */
export function findOwningProject(paths: Paths, folder: string | null): string | null {
  const owner = findSkillProject(folder);
  if (owner === null) return null;
  const place = toComparablePath(owner);
  const isHome = place === toComparablePath(paths.home) || findHomePart(place) === place;
  return isHome || `${place}/.claude` === toComparablePath(paths.claude) ? null : owner;
}

/** A listing of one folder calls all its skills the user's, even if that folder is a project's. */
export function findProjectOfSkill(paths: Paths, { scope, owner, folder }: Skill): string | null {
  return scope === 'project' ? owner : scope === 'user' ? findOwningProject(paths, folder) : null;
}

/** A project's skill is known by its folder, since a package's skill is named differently from outside the package. */
function projectKey({ placeOf }: IdentityEvidence, project: string, name: string, folder: string | null): string {
  return `project ${placeOf(project).id} ${folder === null ? name : folderName(folder)}`;
}

/** `.claude`, or another agent's folder like it. It tells apart two agents' own copies of a skill in one project. */
function findAgentFolder(folder: string): string {
  return /[/\\](\.\w+)[/\\]skills[/\\]/.exec(folder)?.[1] ?? '';
}

export interface OriginFinder {
  /** By key, the first of the copies that share it. */
  readonly installed: ReadonlyMap<string, Skill>;
  originOfInstalled(skill: Skill): SkillOrigin;
  /** Goes by the record alone. It knows nothing of moves and new names. */
  findOrigin(use: SkillUse): SkillOrigin;
}

export function createOriginFinder(evidence: IdentityEvidence, skills: readonly Skill[]): OriginFinder {
  const { paths, store, placeOf, compareTexts } = evidence;
  const installed = new Map<string, Skill>();
  const keyOfInstalled = memoize((skill: Skill): string => {
    const project = findProjectOfSkill(paths, skill);
    const kind = skill.scope === 'plugin' ? 'plugin' : 'personal';
    const key = project === null ? `${kind} ${skill.name}` : projectKey(evidence, project, skill.name, skill.folder);
    const first = installed.get(key) ?? skill;
    if (project !== null && !shareAgent(first, skill) && first.realPath !== skill.realPath && skill.folder !== null)
      return `${key} ${findAgentFolder(skill.folder)}`;
    // A command beside a skill of its name, or a plugin from a second marketplace, is no clone.
    const isSame = first.kind === skill.kind && (project !== null || first.path === skill.path);
    return isSame ? key : `${key} ${project === null ? skill.path : skill.kind}`;
  });
  for (const skill of skills) if (!installed.has(keyOfInstalled(skill))) installed.set(keyOfInstalled(skill), skill);

  const match = createInstalledMatcher(skills, (folder) => placeOf(folder).id);
  const textsOnDisk = memoize((name: string) =>
    (store ? listFolderlessTexts(store, name) : []).flatMap(({ id, onDisk }) => (onDisk ? id : [])),
  );
  const folderChanges = memoize((name: string) =>
    groupBy(store ? listFolderChanges(store, name) : [], ({ project }) => project),
  );
  const originOfInstalled = memoize((skill: Skill): SkillOrigin => {
    const project = findProjectOfSkill(paths, skill);
    const kind = project !== null ? 'project' : skill.scope === 'plugin' ? 'plugin' : 'personal';
    return { key: keyOfInstalled(skill), kind, project };
  });

  const findByFolder = (use: SkillUse, folder: string): SkillOrigin => {
    const exact = match.byFolder(use);
    if (exact) return originOfInstalled(exact);
    if (AGENTS.some((agent) => agent.isBuiltInFolder(folder)))
      return { key: `built-in ${use.skill}`, kind: 'built-in', project: null };
    const project = findOwningProject(paths, folder);
    if (project === null) {
      const named = match.byName({ ...use, project: null }, ({ scope }) => scope !== 'project');
      const kind = use.skill.includes(':') || isInPluginCache(folder) ? 'plugin' : 'personal';
      return named ? originOfInstalled(named) : { key: `${kind} ${use.skill}`, kind, project };
    }
    const plain = projectKey(evidence, project, use.skill, folder);
    const ofAgent = `${plain} ${findAgentFolder(folder)}`;
    const key = installed.has(ofAgent) ? ofAgent : plain;
    const real = installed.has(key) ? null : tryRealPath(path.join(folder, 'SKILL.md'));
    const linked = real && match.byFolder({ ...use, folder: path.dirname(real) });
    return linked ? originOfInstalled(linked) : { key, kind: 'project', project };
  };

  /** A skill's text comes with its folder. Without one it was a command or a built-in skill, which the name may hide. */
  const mayHaveRun = ({ skill: name, revision }: SkillUse, skill: Skill): boolean => {
    if (!revision || revision === skill.revision || (skill.scope === 'plugin' && skill.name === name)) return true;
    const mayBeBuiltIn = (): boolean => hasBuiltInName(name) && !textsOnDisk(name).includes(revision);
    if ((skill.kind === 'command' || skill.scope === 'project') && !mayBeBuiltIn()) return true;
    const similarity = compareTexts({ skill: name, id: revision }, { skill: skill.name, id: skill.revision });
    return similarity >= SAME_NAME_SIMILARITY;
  };

  /** Only the main agent records uses with no folder. */
  const findByName = (use: SkillUse): SkillOrigin => {
    const reach = (project: string | null): Skill | null =>
      match.byName({ ...use, project }, (skill) => skill.agents.includes(MAIN_AGENT) && mayHaveRun(use, skill));
    const near = reach(use.project);
    if (near && near.scope !== 'project') return originOfInstalled(near);
    // After `cd` the record has the new folder, but the commands are still those of the one that the session began in.
    const starts = (folderChanges(use.skill).get(use.project ?? '') ?? []).map(({ start }) => start);
    const reached = [...starts.map(reach), near].filter((skill) => skill !== null);
    const skill = reached.find(({ revision }) => revision === use.revision) ?? reached[0];
    if (skill) return originOfInstalled(skill);
    const project = (starts.length === 1 ? starts[0] : null) ?? use.project;
    const place = project && placeOf(project);
    return { key: `unknown ${place ? (place.repository ?? place.id) : ''} ${use.skill}`, kind: 'unknown', project };
  };

  return {
    installed,
    originOfInstalled,
    findOrigin: (use) => (use.folder === null ? findByName(use) : findByFolder(use, use.folder)),
  };
}
