import fs from 'node:fs';
import path from 'node:path';
import type { Complain } from '../../agents/claude/json-file.ts';
import { enabledPlugins, type Plugin, type Viewpoint } from '../../agents/claude/plugins.ts';
import { projectFolders, realPathOf } from '../../agents/claude/project-folders.ts';
import { commandsIn, filesOfPlugin, pluginsIn, type SkillFile, skillsIn } from '../../agents/claude/skill-layout.ts';
import { projectSettingsFiles, readSkillSettings, type SkillSettings } from '../../agents/claude/skill-settings.ts';
import { messageOf } from '../../core/base/user-error.ts';
import type { Skill } from '../../core/domain/skill.ts';
import { isWithin, type Paths } from '../../core/system/paths.ts';

export interface FoundFile extends SkillFile, Pick<Skill, 'scope' | 'owner' | 'realPath' | 'since'> {
  /** Changes whenever the file does. */
  readonly mark: string;
  /** The settings of each working folder that it loads in. */
  readonly settings: readonly SkillSettings[];
}

interface Source extends Pick<FoundFile, 'scope' | 'owner' | 'settings'> {
  readonly files: readonly SkillFile[];
  readonly installedAt?: number | null;
}

const IF_THERE = { throwIfNoEntry: false };

function examine({ files, installedAt, scope, owner, settings }: Source, complain: Complain): FoundFile[] {
  // Following links costs a system call for each part of a path, so it is done once for a whole `skills` folder.
  const realRoots = new Map<string, string | null>();
  const realPathIn = (root: string, file: string): string | null => {
    const real = realRoots.get(root) ?? realPathOf(root);
    realRoots.set(root, real);
    return real && real + file.slice(root.length);
  };
  const lookAt = (file: SkillFile): FoundFile | [] => {
    const entry = fs.lstatSync(file.path, IF_THERE);
    const folder = file.folder === null ? undefined : fs.lstatSync(file.folder, IF_THERE);
    const isPlain = entry?.isFile() && folder?.isDirectory();
    const realPath = isPlain ? realPathIn(path.dirname(file.folder ?? ''), file.path) : realPathOf(file.path);
    const stats = isPlain || realPath === null ? entry : fs.statSync(realPath, IF_THERE);
    if (realPath === null || !stats?.isFile()) return [];
    // An editor may save by making a new file, so the folder's age counts too. Some disks give no birth time.
    const times = [stats.mtimeMs, stats.birthtimeMs, folder?.birthtimeMs ?? 0].filter((time) => time > 0);
    const since = installedAt ?? Math.floor(Math.min(stats.ctimeMs, ...times));
    const mark = `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`;
    return { scope, owner, settings, realPath, since, mark, ...file };
  };
  return files.flatMap((file) => {
    try {
      return lookAt(file);
    } catch (error) {
      complain(`Cannot read ${file.path}: ${messageOf(error)}`);
      return [];
    }
  });
}

/** Claude Code loads a file once, however many links lead to it. Projects that never load together each keep theirs. */
function withoutSecondLinks(files: readonly FoundFile[]): FoundFile[] {
  const seen = new Map<string, FoundFile[]>();
  return files.filter((file) => {
    const key = `${file.scope === 'plugin' ? file.owner : ''}\0${file.realPath}`;
    const earlier = seen.get(key) ?? [];
    if (earlier.some((first) => first.scope !== 'project' || isWithin(first.owner, file.owner))) return false;
    seen.set(key, [...earlier, file]);
    return true;
  });
}

function pluginSource(plugin: Plugin, settings: readonly SkillSettings[], complain: Complain): Source {
  const { id: owner, installedAt } = plugin;
  return { scope: 'plugin', owner, settings, installedAt, files: filesOfPlugin(plugin, complain) };
}

function sourcesIn(claude: string, place: Omit<Source, 'files'>, complain: Complain): Source[] {
  const skills = path.join(claude, 'skills');
  const files = [...skillsIn(skills, complain), ...commandsIn(path.join(claude, 'commands'), complain)];
  const plugins = pluginsIn(skills, complain).filter(({ id }) =>
    place.settings.some((settings) => settings.enabledPlugins[id] !== false),
  );
  return [{ ...place, files }, ...plugins.map((plugin) => pluginSource(plugin, place.settings, complain))];
}

/** Every skill and command file that Claude Code would load in any of these working folders. */
export function findFiles(paths: Paths, workingFolders: readonly string[], complain: Complain): FoundFile[] {
  const userSettings = readSkillSettings([paths.settings], complain);
  const viewpoints: Viewpoint[] = [];
  const projects = new Map<string, SkillSettings[]>();
  for (const folder of new Set(workingFolders)) {
    if (!fs.existsSync(folder)) continue;
    const owners = projectFolders(paths, folder);
    const settings = readSkillSettings(projectSettingsFiles(folder, owners), complain, userSettings);
    viewpoints.push({ folder, settings });
    for (const owner of owners) projects.set(owner, [...(projects.get(owner) ?? []), settings]);
  }
  if (viewpoints.length === 0) viewpoints.push({ folder: null, settings: userSettings });

  const everywhere = [...new Set(viewpoints.map(({ settings }) => settings))];
  const sources = [
    ...sourcesIn(paths.claude, { scope: 'user', owner: '', settings: everywhere }, complain),
    ...[...projects].flatMap(([owner, settings]) =>
      sourcesIn(path.join(owner, '.claude'), { scope: 'project', owner, settings }, complain),
    ),
    ...enabledPlugins(paths.claude, viewpoints, complain).map((plugin) => pluginSource(plugin, everywhere, complain)),
  ];
  return withoutSecondLinks(sources.flatMap((source) => examine(source, complain)));
}

/** The skills of one folder, taken as the user's own. */
export function findFilesIn(paths: Paths, root: string, complain: Complain): FoundFile[] {
  const settings = [readSkillSettings([paths.settings], complain)];
  return withoutSecondLinks(examine({ scope: 'user', owner: '', settings, files: skillsIn(root, complain) }, complain));
}
