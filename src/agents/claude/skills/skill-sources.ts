import fs from 'node:fs';
import path from 'node:path';
import type { Skill } from '../../../core/domain/skill.ts';
import type { Paths } from '../../../core/system/paths.ts';
import { findRepositoryRoot, toMainCheckoutPath } from '../../../core/system/real-folders.ts';
import type { SkillFile } from '../../agent.ts';
import { listEnabledPlugins } from '../plugins/enabled-plugins.ts';
import { listPluginFiles } from '../plugins/plugin-files.ts';
import { findProjectFolders } from '../project-folders.ts';
import { type ReportProblem, readJsonFile } from '../settings/json-file.ts';
import {
  allowsOnlyPlugins,
  type FolderSettings,
  managedSettingsFiles,
  mergeSkillSettings,
  projectSettingsFiles,
  type SkillSettings,
} from '../settings/skill-settings.ts';
import { listSyncedFolders } from '../synced-folders.ts';
import { findPackages, isPackageBelow } from './packages.ts';
import { findSkillFile, listCommandFiles, listSkillFiles } from './skill-files.ts';

/** Files that Claude Code loads from one place. */
export interface SkillSource extends Pick<Skill, 'scope' | 'owner' | 'nested'> {
  /** The settings of each working folder that these files load in. */
  readonly settings: readonly SkillSettings[];
  readonly files: readonly SkillFile[];
  readonly installedAt?: number | null;
}

const LIST_FILES = { skills: listSkillFiles, commands: listCommandFiles };
const KINDS = ['skills', 'commands'] as const;

/** The projects whose `.claude/skills`, or `.claude/commands`, load. A worktree with none uses the main checkout's. */
function listOwners(paths: Paths, folder: string, kind: (typeof KINDS)[number]): string[] {
  const root = findRepositoryRoot(folder);
  const main = root === null || fs.existsSync(path.join(root, '.claude', kind)) ? root : toMainCheckoutPath(root);
  return [...findProjectFolders(paths, folder), ...(main === null || main === root ? [] : [main])];
}

function listProjectSources(paths: Paths, folders: readonly FolderSettings[], complain: ReportProblem): SkillSource[] {
  const here = folders.find(({ folder }) => folder === paths.cwd);
  return KINDS.flatMap((kind) => {
    const owners = new Map<string, SkillSettings[]>();
    for (const { folder, settings } of folders) {
      for (const owner of folder === null ? [] : listOwners(paths, folder, kind))
        owners.set(owner, [...(owners.get(owner) ?? []), settings]);
    }
    // A package's commands load only in a session that starts in it.
    if (here && kind === 'skills') {
      for (const owner of findPackages(paths)) if (!owners.has(owner)) owners.set(owner, [here.settings]);
    }
    return [...owners].map(([owner, settings]) => {
      const nested = here !== undefined && kind === 'skills' && isPackageBelow(paths, owner);
      const files = LIST_FILES[kind](path.join(owner, '.claude', kind), complain);
      return { scope: 'project', owner, settings, files, ...(nested && { nested }) };
    });
  });
}

function listSyncedSkills(paths: Paths): SkillFile[] {
  const hasSkill = (folder: string): boolean => fs.existsSync(path.join(folder, 'SKILL.md'));
  return listSyncedFolders(path.join(paths.claude, 'skills', 'synced'), hasSkill).flatMap(
    (folder) => findSkillFile(folder, `anthropic-skills:${path.basename(folder)}`) ?? [],
  );
}

/** Every place that Claude Code loads skills from in any of these working folders, in the order in which it does. */
export function listSkillSources(
  paths: Paths,
  workingFolders: readonly string[],
  complain: ReportProblem,
): SkillSource[] {
  const read = (files: readonly string[]) => files.map((file) => readJsonFile(file, complain));
  const [user, managed] = [read([paths.settings]), read(managedSettingsFiles(paths))];
  const own = mergeSkillSettings([...user, ...managed]);
  const existing = [...new Set(workingFolders)].filter(fs.existsSync).map((folder) => {
    const files = projectSettingsFiles(folder, findProjectFolders(paths, folder)).filter(fs.existsSync);
    return { folder, settings: files.length > 0 ? mergeSkillSettings([...user, ...read(files), ...managed]) : own };
  });
  const folders = existing.length > 0 ? existing : [{ folder: null, settings: own }];

  const everywhere = { owner: '', settings: [...new Set(folders.map(({ settings }) => settings))] };
  const listAll = (claude: string): SkillFile[] =>
    KINDS.flatMap((kind) => LIST_FILES[kind](path.join(claude, kind), complain));
  const listUnmanaged = (): SkillSource[] => [
    { ...everywhere, scope: 'user', files: listAll(paths.claude) },
    ...listProjectSources(paths, folders, complain),
    { ...everywhere, scope: 'synced', files: own.syncsSkills ? listSyncedSkills(paths) : [] },
  ];
  return [
    { ...everywhere, scope: 'managed', files: listAll(path.join(paths.managed, '.claude')) },
    ...(allowsOnlyPlugins(managed) ? [] : listUnmanaged()),
    ...listEnabledPlugins(paths, own, folders, complain).map((plugin): SkillSource => {
      const { id: owner, installedAt } = plugin;
      return { ...everywhere, scope: 'plugin', owner, installedAt, files: listPluginFiles(plugin, complain) };
    }),
  ];
}
