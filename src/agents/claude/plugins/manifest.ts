import fs from 'node:fs';
import path from 'node:path';
import { asArray, asRecord, asText, isRecord } from '../../../core/base/json.ts';
import { isWithin } from '../../../core/system/paths.ts';
import { type ReportProblem, readJsonFile } from '../settings/json-file.ts';

type JsonObject = Record<string, unknown>;

/** A command that a manifest names in a map. It has a file, or its text is in the manifest. */
export interface NamedCommand {
  readonly name: string;
  readonly file: string | undefined;
  readonly content: string | undefined;
  readonly description: string | undefined;
}

export interface Plugin {
  /** `name@marketplace`, or `name@origin` for one that comes from no marketplace. */
  readonly id: string;
  /** What its skills' names start with. */
  readonly prefix: string;
  /** Its names before its marketplace renamed it. */
  readonly formerNames: readonly string[];
  readonly root: string;
  /** The file that describes it: its manifest, or else its marketplace's. */
  readonly declaredIn: string;
  /** Each is a skill's folder, or a folder of them. */
  readonly skillPaths: readonly string[];
  /** Each is a command's file, or a folder of them. */
  readonly commandPaths: readonly string[];
  readonly namedCommands: readonly NamedCommand[];
  /** The names of the plugins without which it does not load. */
  readonly dependencies: readonly string[];
  readonly isOnByDefault: boolean;
  readonly installedAt: number | null;
}

/** A plugin's entry in a marketplace, which adds to its manifest or stands in for it. */
export interface MarketplaceEntry {
  readonly file: string;
  readonly fields: JsonObject;
}

const manifestPath = (root: string): string => path.join(root, '.claude-plugin', 'plugin.json');

export const hasManifest = (root: string): boolean => fs.existsSync(manifestPath(root));

/** The part of a plugin's id before the `@`. */
export const pluginName = (id: string): string => id.replace(/(?<=.)@[^@]*$/, '');

/** Paths that lead out of the folder are refused, as they are by Claude Code. */
export function resolveInside(root: string, ...listed: readonly unknown[]): string[] {
  return listed
    .flat()
    .flatMap((place) => (typeof place === 'string' ? [path.resolve(root, place)] : []))
    .filter((place) => isWithin(root, place));
}

function listNamedCommands(root: string, commands: unknown): NamedCommand[] {
  return Object.entries(isRecord(commands) ? commands : {}).map(([name, command]) => {
    const { source, content, description } = asRecord(command);
    const [file] = resolveInside(root, source);
    return { name, file, content: asText(content) ?? undefined, description: asText(description) ?? undefined };
  });
}

function listSkillPaths(root: string, manifest: JsonObject, entry: JsonObject): string[] {
  const chosen = resolveInside(root, entry.skills);
  // Several plugins can share one repository, each taking the skills that its entry names.
  const usual = chosen.length > 0 && /^\.\/?$/.test(asText(entry.source) ?? '') ? [] : [path.join(root, 'skills')];
  return [...usual, ...resolveInside(root, manifest.skills), ...chosen];
}

/** Null, with a report of the problem, when its manifest cannot be read: Claude Code then loads none of it. */
export function readPlugin(
  root: string,
  toId: (name: string) => string,
  complain: ReportProblem,
  entry?: MarketplaceEntry,
): Plugin | null {
  const problems: string[] = [];
  const manifest = readJsonFile(manifestPath(root), (problem) => problems.push(problem));
  for (const problem of problems) complain(problem);
  if (problems.length > 0) return null;

  const listed = entry?.fields ?? {};
  const isOwn = hasManifest(root) || !entry;
  const id = toId(asText(manifest.name) ?? path.basename(root));
  // The manifest's commands replace the usual folder. An entry's add to it, unless the entry is the manifest.
  const usual = (isOwn ? manifest : listed).commands ? [] : [path.join(root, 'commands')];
  const dependencies = [manifest, listed].flatMap((fields) => asArray(fields.dependencies));
  return {
    id,
    prefix: asText(manifest.name) ?? pluginName(id),
    formerNames: [],
    root,
    declaredIn: isOwn ? manifestPath(root) : entry.file,
    skillPaths: listSkillPaths(root, manifest, listed),
    commandPaths: [...usual, ...resolveInside(root, manifest.commands, listed.commands)],
    namedCommands: [manifest, listed].flatMap(({ commands }) => listNamedCommands(root, commands)),
    dependencies: dependencies.flatMap((each) => asText(each) ?? asText(asRecord(each).name) ?? []).map(pluginName),
    isOnByDefault: manifest.defaultEnabled !== false,
    installedAt: null,
  };
}

/** Reads a folder inside `skills/` as a plugin. Null if it has no manifest. */
export function readPluginFolder(root: string, complain: ReportProblem): Plugin | null {
  return hasManifest(root) ? readPlugin(root, (name) => `${name}@skills-dir`, complain) : null;
}
