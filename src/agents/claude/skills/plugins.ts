import fs from 'node:fs';
import path from 'node:path';
import { asArray, asRecord, asText } from '../../../core/base/json.ts';
import { isWithin } from '../../../core/system/paths.ts';
import { type ReportProblem, readJsonFile } from '../settings/json-file.ts';
import type { SkillSettings } from '../settings/skill-settings.ts';

export interface Plugin {
  /** `name@marketplace`. */
  readonly id: string;
  /** What its skills' names start with. */
  readonly prefix: string;
  readonly root: string;
  /** Each is a skill's folder, or a folder of them. */
  readonly skillPaths: readonly string[];
  /** Each is a command's file, or a folder of them. */
  readonly commandPaths: readonly string[];
  readonly installedAt: number | null;
}

/** A working folder, or null for none, with the settings that apply there. */
export interface FolderSettings {
  readonly folder: string | null;
  readonly settings: SkillSettings;
}

type JsonObject = Record<string, unknown>;

const manifestPath = (root: string): string => path.join(root, '.claude-plugin', 'plugin.json');

/** Paths that lead out of the plugin are refused, as they are by Claude Code. */
function resolveInside(root: string, ...listed: readonly unknown[]): string[] {
  return listed
    .flat()
    .flatMap((place) => (typeof place === 'string' ? [path.resolve(root, place)] : []))
    .filter((place) => isWithin(root, place));
}

/** `entry` is the plugin's entry in its marketplace, which may name its skills in place of a manifest. */
function describePlugin(
  id: string,
  root: string,
  manifest: JsonObject,
  entry: JsonObject,
): Omit<Plugin, 'installedAt'> {
  const chosen = resolveInside(root, entry.skills);
  // Several plugins can share one repository, each taking the skills that its entry names.
  const usual = chosen.length > 0 && /^\.\/?$/.test(asText(entry.source) ?? '') ? [] : [path.join(root, 'skills')];
  const commands = resolveInside(root, manifest.commands, entry.commands);
  return {
    id,
    prefix: asText(manifest.name) ?? id.replace(/@[^@]*$/, ''),
    root,
    skillPaths: [...usual, ...resolveInside(root, manifest.skills), ...chosen],
    commandPaths: commands.length > 0 ? commands : [path.join(root, 'commands')],
  };
}

/** Reads a folder inside `skills/` as a plugin. Null if it has no manifest. */
export function readPluginFolder(root: string, complain: ReportProblem): Plugin | null {
  if (!fs.existsSync(manifestPath(root))) return null;
  const manifest = readJsonFile(manifestPath(root), complain);
  const id = `${asText(manifest.name) ?? path.basename(root)}@skills-dir`;
  return { ...describePlugin(id, root, manifest, {}), installedAt: null };
}

interface Marketplace {
  readonly entries: readonly JsonObject[];
  /** Set when its plugins run from this folder, and not from the cache. */
  readonly folder: string | null;
}

function readMarketplace(known: JsonObject): Marketplace {
  const location = asText(known.installLocation);
  if (location === null) return { entries: [], folder: null };
  // Claude Code runs cached plugins without their marketplace, so one that cannot be read is no problem to report.
  const listing = readJsonFile(path.join(location, '.claude-plugin', 'marketplace.json'), () => {});
  const isFolder = asRecord(known.source).source === 'directory';
  return { entries: asArray(listing.plugins).map(asRecord), folder: isFolder ? location : null };
}

/** The installation that applies in a folder: one made for that project, or else the user's. */
function chooseInstallation(installations: readonly JsonObject[], folder: string | null): JsonObject | undefined {
  const isHere = ({ projectPath }: JsonObject): boolean =>
    folder !== null && typeof projectPath === 'string' && isWithin(projectPath, folder);
  return installations.find(isHere) ?? installations.find(({ projectPath }) => !projectPath) ?? installations[0];
}

/** Each plugin that is enabled in any of these folders, once, at its installed version. */
export function listEnabledPlugins(
  claude: string,
  folders: readonly FolderSettings[],
  complain: ReportProblem,
): Plugin[] {
  const file = (name: string): JsonObject => readJsonFile(path.join(claude, 'plugins', name), complain);
  const installed = Object.entries(asRecord(file('installed_plugins.json').plugins));
  const known = installed.length > 0 ? file('known_marketplaces.json') : {};
  const marketplaces = new Map<string, Marketplace>();

  return installed.flatMap(([id, installations]) => {
    const enabledIn = folders.find(({ settings }) => settings.enabledPlugins[id]);
    // The first format of the file held one installation in place of a list.
    const installation = enabledIn && chooseInstallation([installations].flat().map(asRecord), enabledIn.folder);
    if (!installation) return [];

    const market = id.slice(id.lastIndexOf('@') + 1);
    const marketplace = marketplaces.get(market) ?? readMarketplace(asRecord(known[market]));
    marketplaces.set(market, marketplace);
    const entry = marketplace.entries.find(({ name }) => `${name}@${market}` === id) ?? {};
    const roots = [
      ...(marketplace.folder ? resolveInside(marketplace.folder, entry.source) : []),
      installation.installPath,
    ];
    const root = roots.find((place) => typeof place === 'string' && fs.existsSync(place));
    if (typeof root !== 'string') {
      complain(`The plugin ${id} is enabled, but its folder is missing. Install it again, or remove it, in /plugin.`);
      return [];
    }
    const plugin = describePlugin(id, root, readJsonFile(manifestPath(root), complain), entry);
    const isOneSkill = !plugin.skillPaths.some((place) => fs.existsSync(place));
    return {
      ...plugin,
      skillPlaces: isOneSkill ? [root] : plugin.skillPaths,
      installedAt: Date.parse(asText(installation.installedAt) ?? '') || null,
    };
  });
}
