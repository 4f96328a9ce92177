import fs from 'node:fs';
import path from 'node:path';
import { asArray, asRecord, asText } from '../../../core/base/json.ts';
import { isWithin } from '../../../core/system/paths.ts';
import { type ReportProblem, readJsonFile } from '../settings/json-file.ts';
import type { FolderSettings } from '../settings/skill-settings.ts';
import { findNewestFolder } from '../synced-folders.ts';
import { type Plugin, pluginName, readPlugin, resolveInside } from './manifest.ts';

type JsonObject = Record<string, unknown>;

export interface PluginStorage {
  /** Claude Code's `plugins` folder. */
  readonly root: string;
  /** Read-only folders with the same layout, which containers come with. */
  readonly seeds: readonly string[];
}

interface Marketplace {
  readonly file: string;
  readonly entries: readonly JsonObject[];
  /** From an old name to the next one, or to null for a plugin that was withdrawn. */
  readonly renames: JsonObject;
  /** Where the entries that give a bare name as their source are. */
  readonly pluginRoot: string;
  /** Set when its plugins run from this folder, with no need to install them. */
  readonly folder: string | null;
}

function readMarketplace(known: JsonObject): Marketplace {
  const location = asText(known.installLocation);
  const { source, path: given } = asRecord(known.source);
  const usual = location && path.join(location, '.claude-plugin', 'marketplace.json');
  const file = (source === 'file' ? asText(given) : usual) ?? '';
  // Claude Code runs cached plugins without their marketplace, so one that cannot be read is no problem to report.
  const listing = file === '' ? {} : readJsonFile(file, () => {});
  return {
    file,
    entries: asArray(listing.plugins).map(asRecord),
    renames: asRecord(listing.renames),
    pluginRoot: asText(asRecord(listing.metadata).pluginRoot) ?? '.',
    folder: source === 'directory' || source === 'file' ? location : null,
  };
}

function followRenames({ entries, renames }: Marketplace, name: string): string {
  const visited = new Set<string>();
  let current = name;
  while (!visited.has(current) && !entries.some((entry) => entry.name === current)) {
    visited.add(current);
    current = asText(renames[current]) ?? current;
  }
  return current;
}

/** The installation that applies in a folder: one made for that project, or else the user's. */
function chooseInstallation(recorded: unknown, folder: string | null): JsonObject {
  // The first format of the file held one installation in place of a list.
  const installations = [recorded].flat().map(asRecord);
  const isHere = ({ projectPath }: JsonObject): boolean =>
    folder !== null && typeof projectPath === 'string' && isWithin(projectPath, folder);
  return installations.find(isHere) ?? installations.find(({ projectPath }) => !projectPath) ?? installations[0] ?? {};
}

function findInLocalMarketplace({ folder, pluginRoot }: Marketplace, source: unknown): string[] {
  if (folder === null || typeof source !== 'string') return [];
  return resolveInside(folder, source.startsWith('.') ? source : path.join(pluginRoot, source));
}

/** Each marketplace plugin that is enabled in any of these folders, once, from where Claude Code runs it. */
export function listMarketplacePlugins(
  storage: PluginStorage,
  folders: readonly FolderSettings[],
  complain: ReportProblem,
): Plugin[] {
  const wanted = new Map<string, FolderSettings>();
  for (const place of folders) {
    for (const [id, isOn] of Object.entries(place.settings.enabledPlugins))
      if (isOn === true && !wanted.has(id)) wanted.set(id, place);
  }
  if (wanted.size === 0) return [];
  const installed = asRecord(readJsonFile(path.join(storage.root, 'installed_plugins.json'), complain).plugins);
  const known = readJsonFile(path.join(storage.root, 'known_marketplaces.json'), complain);
  const marketplaces = new Map<string, Marketplace>();

  return [...wanted].flatMap(([key, { folder, settings }]) => {
    const market = key.slice(key.lastIndexOf('@') + 1);
    const marketplace = marketplaces.get(market) ?? readMarketplace(asRecord(known[market]));
    marketplaces.set(market, marketplace);
    const name = followRenames(marketplace, pluginName(key));
    const id = `${name}@${market}`;
    // A setting under the present name decides, whatever is left under an old one.
    if (id !== key && (wanted.has(id) || id in settings.enabledPlugins)) return [];

    const fields = marketplace.entries.find((entry) => entry.name === name) ?? {};
    const installation = chooseInstallation(installed[id] ?? installed[key], folder);
    const root = [
      ...findInLocalMarketplace(marketplace, fields.source),
      asText(installation.installPath),
      ...storage.seeds.map((seed) => findNewestFolder(path.join(seed, 'cache', market, name))),
    ].find((place) => place !== null && fs.existsSync(place));
    if (!root) {
      if (id in installed)
        complain(`The plugin ${id} is enabled, but its folder is missing. Install it again, or remove it, in /plugin.`);
      return [];
    }
    const plugin = readPlugin(root, () => id, complain, { file: marketplace.file, fields });
    if (!plugin) return [];
    const formerNames = Object.keys(marketplace.renames).filter(
      (old) => old !== name && followRenames(marketplace, old) === name,
    );
    return { ...plugin, formerNames, installedAt: Date.parse(asText(installation.installedAt) ?? '') || null };
  });
}
