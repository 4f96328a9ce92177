import fs from 'node:fs';
import path from 'node:path';
import { errorMessage } from '../../../core/base/user-error.ts';
import type { Skill } from '../../../core/domain/skill.ts';
import { isWithin, type Paths } from '../../../core/system/paths.ts';
import type { FoundSkillFile, SkillFile } from '../../agent.ts';
import { findProjectFolders, tryRealPath } from '../project-folders.ts';
import type { ReportProblem } from '../settings/json-file.ts';
import {
  findRestrictions,
  projectSettingsFiles,
  readSkillSettings,
  type SkillSettings,
} from '../settings/skill-settings.ts';
import { type FolderSettings, listEnabledPlugins, type Plugin } from './plugins.ts';
import { listCommandFiles, listFolderPlugins, listPluginFiles, listSkillFiles } from './skill-files.ts';

interface SkillSource extends Pick<Skill, 'scope' | 'owner'> {
  /** The settings of each working folder that these files load in. */
  readonly settings: readonly SkillSettings[];
  readonly files: readonly SkillFile[];
  readonly installedAt?: number | null;
}

const NO_THROW = { throwIfNoEntry: false };

function statSkillFiles(
  { files, installedAt, scope, owner, settings }: SkillSource,
  complain: ReportProblem,
): FoundSkillFile[] {
  // Following links costs a system call for each part of a path, so it is done once for a whole `skills` folder.
  const realRoots = new Map<string, string | null>();
  const realPathIn = (root: string, file: string): string | null => {
    const real = realRoots.get(root) ?? tryRealPath(root);
    realRoots.set(root, real);
    return real && real + file.slice(root.length);
  };
  const restrictions: FoundSkillFile['restrictions'] = (name) => findRestrictions(settings, name, scope === 'plugin');
  const statFile = (file: SkillFile): FoundSkillFile | [] => {
    const entry = fs.lstatSync(file.path, NO_THROW);
    const folder = file.folder === null ? undefined : fs.lstatSync(file.folder, NO_THROW);
    const isPlain = entry?.isFile() && folder?.isDirectory();
    const realPath = isPlain ? realPathIn(path.dirname(file.folder ?? ''), file.path) : tryRealPath(file.path);
    const stats = isPlain || realPath === null ? entry : fs.statSync(realPath, NO_THROW);
    if (realPath === null || !stats?.isFile()) return [];
    // An editor may save by making a new file, so the folder's age counts too. Some disks give no birth time.
    const times = [stats.mtimeMs, stats.birthtimeMs, folder?.birthtimeMs ?? 0].filter((time) => time > 0);
    const since = installedAt ?? Math.floor(Math.min(stats.ctimeMs, ...times));
    const mark = `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`;
    return { scope, owner, restrictions, realPath, since, mark, ...file };
  };
  return files.flatMap((file) => {
    try {
      return statFile(file);
    } catch (error) {
      complain(`Cannot read ${file.path}: ${errorMessage(error)}`);
      return [];
    }
  });
}

/** Claude Code loads a file once, however many links lead to it. Projects that never load together each keep theirs. */
function dropDuplicateLinks(files: readonly FoundSkillFile[]): FoundSkillFile[] {
  const seen = new Map<string, FoundSkillFile[]>();
  return files.filter((file) => {
    const key = `${file.scope === 'plugin' ? file.owner : ''}\0${file.realPath}`;
    const earlier = seen.get(key) ?? [];
    if (earlier.some((first) => first.scope !== 'project' || isWithin(first.owner, file.owner))) return false;
    seen.set(key, [...earlier, file]);
    return true;
  });
}

function pluginSource(plugin: Plugin, settings: readonly SkillSettings[], complain: ReportProblem): SkillSource {
  const { id: owner, installedAt } = plugin;
  return { scope: 'plugin', owner, settings, installedAt, files: listPluginFiles(plugin, complain) };
}

function listSources(claude: string, place: Omit<SkillSource, 'files'>, complain: ReportProblem): SkillSource[] {
  const skills = path.join(claude, 'skills');
  const files = [...listSkillFiles(skills, complain), ...listCommandFiles(path.join(claude, 'commands'), complain)];
  const plugins = listFolderPlugins(skills, complain).filter(({ id }) =>
    place.settings.some((settings) => settings.enabledPlugins[id] !== false),
  );
  return [{ ...place, files }, ...plugins.map((plugin) => pluginSource(plugin, place.settings, complain))];
}

/** Every skill and command file that Claude Code would load in any of these working folders. */
export function findSkills(paths: Paths, workingFolders: readonly string[], complain: ReportProblem): FoundSkillFile[] {
  const userSettings = readSkillSettings([paths.settings], complain);
  const folders: FolderSettings[] = [];
  const projects = new Map<string, SkillSettings[]>();
  for (const folder of new Set(workingFolders)) {
    if (!fs.existsSync(folder)) continue;
    const owners = findProjectFolders(paths, folder);
    const settings = readSkillSettings(projectSettingsFiles(folder, owners), complain, userSettings);
    folders.push({ folder, settings });
    for (const owner of owners) projects.set(owner, [...(projects.get(owner) ?? []), settings]);
  }
  if (folders.length === 0) folders.push({ folder: null, settings: userSettings });

  const everywhere = [...new Set(folders.map(({ settings }) => settings))];
  const sources = [
    ...listSources(paths.claude, { scope: 'user', owner: '', settings: everywhere }, complain),
    ...[...projects].flatMap(([owner, settings]) =>
      listSources(path.join(owner, '.claude'), { scope: 'project', owner, settings }, complain),
    ),
    ...listEnabledPlugins(paths.claude, folders, complain).map((plugin) => pluginSource(plugin, everywhere, complain)),
  ];
  return dropDuplicateLinks(sources.flatMap((source) => statSkillFiles(source, complain)));
}

/** The skills of one folder, treated as the user's own. */
export function findSkillsIn(paths: Paths, root: string, complain: ReportProblem): FoundSkillFile[] {
  const settings = [readSkillSettings([paths.settings], complain)];
  return dropDuplicateLinks(
    statSkillFiles({ scope: 'user', owner: '', settings, files: listSkillFiles(root, complain) }, complain),
  );
}
