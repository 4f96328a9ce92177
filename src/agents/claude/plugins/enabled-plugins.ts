import fs from 'node:fs';
import path from 'node:path';
import { listFolderNames } from '../../../core/system/list-folder.ts';
import { type Paths, resolveUserPath } from '../../../core/system/paths.ts';
import type { ReportProblem } from '../settings/json-file.ts';
import { type FolderSettings, readVariable, type SkillSettings } from '../settings/skill-settings.ts';
import { listSyncedFolders } from '../synced-folders.ts';
import { hasManifest, type Plugin, pluginName, readPlugin, readPluginFolder } from './manifest.ts';
import { listMarketplacePlugins } from './marketplaces.ts';

const listChildren = (folder: string): string[] => listFolderNames(folder).map((name) => path.join(folder, name));

function readFolderList(paths: Paths, settings: SkillSettings, variable: string): string[] {
  const folders = (readVariable(paths, settings, variable) ?? '').split(path.delimiter);
  return folders.filter((folder) => folder !== '').map((folder) => resolveUserPath(paths, folder));
}

/** A folder in `CLAUDE_CODE_PLUGIN_DIRS` is a plugin, with or without a manifest, or a folder of plugins. */
function expandPluginDir(folder: string): string[] {
  const inner = hasManifest(folder) ? [] : listChildren(folder).filter(hasManifest);
  return inner.length > 0 ? inner : [folder].filter(fs.existsSync);
}

/** A plugin with no `skills` folder may be one skill, with its SKILL.md at the top. */
function withRootSkill(plugin: Plugin): Plugin {
  const isOneSkill = !plugin.skillPaths.some(fs.existsSync) && fs.existsSync(path.join(plugin.root, 'SKILL.md'));
  return isOneSkill ? { ...plugin, skillPaths: [plugin.root] } : plugin;
}

function dropUnmetDependencies(plugins: readonly Plugin[], complain: ReportProblem): Plugin[] {
  const names = new Set(plugins.flatMap(({ id, prefix, formerNames }) => [pluginName(id), prefix, ...formerNames]));
  const met = plugins.filter(({ id, dependencies }) => {
    const missing = dependencies.find((name) => !names.has(name));
    if (missing) complain(`The plugin ${id} does not load without ${missing}. Install or enable that in /plugin.`);
    return !missing;
  });
  return met.length < plugins.length ? dropUnmetDependencies(met, complain) : met;
}

/** The plugins that load in any of these folders. `own` are the settings that hold outside any project. */
export function listEnabledPlugins(
  paths: Paths,
  own: SkillSettings,
  folders: readonly FolderSettings[],
  complain: ReportProblem,
): Plugin[] {
  const [root = path.join(paths.claude, 'plugins')] = readFolderList(paths, own, 'CLAUDE_CODE_PLUGIN_CACHE_DIR');
  const seeds = readFolderList(paths, own, 'CLAUDE_CODE_PLUGIN_SEED_DIR');
  const isOnIn = (places: readonly FolderSettings[]) => (plugin: Plugin) =>
    places.some(({ settings }) => settings.enabledPlugins[plugin.id] ?? plugin.isOnByDefault);
  const readAll = (roots: readonly string[], origin: string): Plugin[] =>
    roots
      .flatMap((folder) => readPlugin(folder, (name) => `${name}@${origin}`, complain) ?? [])
      .filter(isOnIn(folders))
      .map(withRootSkill);
  const inSkillsFolder = (claude: string, places: readonly FolderSettings[]): Plugin[] =>
    listChildren(path.join(claude, 'skills'))
      .flatMap((folder) => readPluginFolder(folder, complain) ?? [])
      .filter(isOnIn(places));
  const synced = own.syncsPlugins ? listSyncedFolders(path.join(root, 'synced'), hasManifest) : [];

  // Of plugins with the same name, only those of the first origin load.
  const byOrigin = [
    readAll(readFolderList(paths, own, 'CLAUDE_CODE_PLUGIN_DIRS').flatMap(expandPluginDir), 'inline'),
    listMarketplacePlugins({ root, seeds }, folders, complain).map(withRootSkill),
    inSkillsFolder(paths.claude, folders),
    // Unlike a project's skills, its plugins are not looked for in parent folders.
    folders.flatMap((place) => (place.folder ? inSkillsFolder(path.join(place.folder, '.claude'), [place]) : [])),
    // An update leaves the earlier copy beside the newest for a while.
    ...readAll(synced, 'synced').map((plugin) => [plugin]),
  ];
  const loaded: Plugin[] = [];
  for (const plugins of byOrigin)
    loaded.push(...plugins.filter(({ prefix }) => !loaded.some((first) => first.prefix === prefix)));
  return dropUnmetDependencies(loaded, complain);
}
