import fs from 'node:fs';
import path from 'node:path';
import { findProjectFolders } from '../../../agents/claude/project-folders.ts';
import {
  projectSettingsFiles,
  readSkillSettings,
  type SkillSettings,
} from '../../../agents/claude/settings/skill-settings.ts';
import type { Skill } from '../../../core/domain/skill.ts';
import { type Paths, resolveUserPath } from '../../../core/system/paths.ts';
import { toMainCheckoutPath, tryRealPath } from '../../../core/system/real-folders.ts';
import { listSkills } from '../../../engine/catalog/catalog.ts';
import { loadSkillIndex } from '../../../engine/catalog/identity/load-skill-index.ts';
import type { SkillIndex } from '../../../engine/catalog/identity/types.ts';
import { listProjects } from '../../../engine/store/invocations.ts';
import type { Workspace } from '../../../engine/store/workspace.ts';
import { type IndirectEvidence, loadIndirectUses } from '../indirect-uses.ts';

export interface InstalledSkills {
  /** The current folder, then every other that Claude Code is known to be started in. */
  readonly folders: readonly string[];
  /** Each clone's copy, since each can be retired. */
  readonly skills: readonly Skill[];
  readonly index: SkillIndex;
  readonly findIndirectUse: (skill: Skill) => IndirectEvidence;
  /** Those that the same command retires. */
  readonly leaving?: ReadonlySet<Skill>;
}

/** A package's skill, such as `apps/web:ship`. */
const QUALIFIED_NAME = /^\/?[^.~/][^:]*:[^/\\]+$/;

/** The argument as an absolute path, or null if it is a name. `/plan` is a name unless there is such a file. */
export function parsePathArgument(paths: Paths, typed: string): string | null {
  const isPath = QUALIFIED_NAME.test(typed)
    ? /[/\\]skills[/\\]|\.md$/.test(typed)
    : /.[/\\]|^\.|\.md$/.test(typed) || (path.isAbsolute(typed) && fs.existsSync(path.join(typed, 'SKILL.md')));
  return isPath ? resolveUserPath(paths, typed) : null;
}

export async function loadInstalledSkills(workspace: Workspace, typed: readonly string[]): Promise<InstalledSkills> {
  const { paths, store } = workspace;
  const named = typed.flatMap(
    (each) => /^(.+)[/\\]\.claude[/\\]/.exec(parsePathArgument(paths, each) ?? '')?.[1] ?? [],
  );
  const recorded = listProjects(store).map(({ project }) => toMainCheckoutPath(project));
  const index = await loadSkillIndex(workspace);
  // A package too deep to be searched for is known by its skills' runs.
  const packages = index.installed.flatMap(({ nested, owner }) => (nested ? owner : []));
  const folders = [...new Set([paths.cwd, ...recorded, ...packages, ...named])].filter(fs.existsSync);
  return {
    folders,
    skills: (await listSkills(workspace, folders)).skills,
    index,
    findIndirectUse: loadIndirectUses(workspace, index),
  };
}

export function findSkillAtPath({ skills }: InstalledSkills, place: string): Skill | undefined {
  const real = tryRealPath(place);
  return (
    skills.find(({ path, folder }) => place === path || place === folder) ??
    skills.find(({ realPath, folder }) => real === realPath || (folder !== null && real === path.dirname(realPath)))
  );
}

/** The project's settings files for a working folder. The last one wins. */
export function listProjectSettings(paths: Paths, folder: string): string[] {
  return projectSettingsFiles(folder, findProjectFolders(paths, folder));
}

/** Leaves out a file that cannot be read, as Claude Code does. */
export function readValidSettings(files: readonly string[]): SkillSettings {
  return readSkillSettings(files, () => {});
}
