import path from 'node:path';
import { asArray, asRecord, asText } from '../../../core/base/json.ts';
import type { Skill } from '../../../core/domain/skill.ts';
import { listFolderNames } from '../../../core/system/list-folder.ts';
import type { Paths } from '../../../core/system/paths.ts';
import { findRepositoryRoot, toMainCheckoutPath } from '../../../core/system/real-folders.ts';
import { findProjectFolders } from '../project-folders.ts';
import { type ReportProblem, readJsonFile } from './json-file.ts';

type JsonObject = Readonly<Record<string, unknown>>;

/** The settings that decide which skills load, and how they are listed. */
export interface SkillSettings {
  readonly enabledPlugins: JsonObject;
  readonly skillOverrides: JsonObject;
  readonly env: JsonObject;
  /** Permission rules such as `Skill(deploy)`. */
  readonly denied: readonly unknown[];
  readonly syncsSkills: boolean;
  readonly syncsPlugins: boolean;
  readonly listingFraction: number | undefined;
  readonly maxDescription: number | undefined;
}

/** A working folder, or null for none, with the settings that apply there. */
export interface FolderSettings {
  readonly folder: string | null;
  readonly settings: SkillSettings;
}

/** Later files win, key by key. */
export function mergeSkillSettings(files: readonly JsonObject[]): SkillSettings {
  const merge = (key: string): JsonObject =>
    Object.fromEntries(files.flatMap((file) => Object.entries(asRecord(file[key]))));
  const lastNumber = (key: string): number | undefined =>
    files.map((file) => file[key]).findLast((value): value is number => typeof value === 'number' && value > 0);
  return {
    enabledPlugins: merge('enabledPlugins'),
    skillOverrides: merge('skillOverrides'),
    env: merge('env'),
    denied: files.flatMap(({ permissions }) => asArray(asRecord(permissions).deny)),
    syncsSkills: files.every(({ syncClaudeAiSkills }) => syncClaudeAiSkills !== false),
    syncsPlugins: files.every(({ syncClaudeAiPlugins }) => syncClaudeAiPlugins !== false),
    listingFraction: lastNumber('skillListingBudgetFraction'),
    maxDescription: lastNumber('skillListingMaxDescChars'),
  };
}

export function readSkillSettings(files: readonly string[], complain: ReportProblem): SkillSettings {
  return mergeSkillSettings(files.map((file) => readJsonFile(file, complain)));
}

/** A variable as Claude Code sees it: its settings override the environment that it starts in. */
export function readVariable(paths: Paths, settings: SkillSettings, name: string): string | undefined {
  const value = settings.env[name];
  return typeof value === 'number' ? `${value}` : (asText(value) ?? paths.env[name]);
}

/** An organisation's settings, which override all others. The last one wins. */
export function managedSettingsFiles({ managed }: Paths): string[] {
  const parts = path.join(managed, 'managed-settings.d');
  const names = listFolderNames(parts).filter((name) => /^[^.].*\.json$/.test(name));
  return [path.join(managed, 'managed-settings.json'), ...names.map((name) => path.join(parts, name))];
}

/** Whether managed settings keep the user's and projects' own skills from loading. */
export function allowsOnlyPlugins(managed: readonly JsonObject[]): boolean {
  const locked = managed.map((file) => file.strictPluginOnlyCustomization).findLast((value) => value !== undefined);
  return locked === true || asArray(locked).includes('skills');
}

/**
 * The last one wins. Unlike skills, shared settings are not inherited from parent folders. Local settings are, from the
 * repository's root, which for a linked worktree is the main checkout.
 */
export function projectSettingsFiles(workingFolder: string, projects: readonly string[]): string[] {
  const own = projects.filter((project) => project === workingFolder);
  const root = findRepositoryRoot(workingFolder);
  const main = root && toMainCheckoutPath(root);
  const local = new Set([...own, ...(main && (main !== root || projects.includes(main)) ? [main] : [])]);
  return [
    ...own.map((project) => path.join(project, '.claude', 'settings.json')),
    ...[...local].map((project) => path.join(project, '.claude', 'settings.local.json')),
  ];
}

/** The settings of every level that apply in the current folder. */
export function readCurrentSettings(paths: Paths, complain: ReportProblem): SkillSettings {
  const project = projectSettingsFiles(paths.cwd, findProjectFolders(paths, paths.cwd));
  return readSkillSettings([paths.settings, ...project, ...managedSettingsFiles(paths)], complain);
}

/**
 * A setting counts only when it holds in all of these, one for each working folder that the skill loads in. `names` are
 * those that a setting can name the skill by, the most exact first.
 */
export function findRestrictions(
  settings: readonly SkillSettings[],
  names: readonly string[],
  inPlugin: boolean,
): Pick<Skill, 'modelInvocable' | 'nameOnly' | 'off'> {
  const isOverridden = (value: string): boolean =>
    !inPlugin &&
    settings.every(({ skillOverrides }) => names.map((name) => skillOverrides[name]).find(Boolean) === value);
  // These stop the model from calling the skill. It can still be typed.
  const rules: unknown[] = [
    'Skill',
    ...names.flatMap((name) => [`Skill(${name})`, `Skill(${name} *)`, `Skill(${name}:*)`, `Skill(skill:${name})`]),
  ];
  const isDenied = settings.every(({ denied }) => denied.some((rule) => rules.includes(rule)));
  return {
    modelInvocable: !isDenied && !isOverridden('user-invocable-only'),
    nameOnly: isOverridden('name-only'),
    off: isOverridden('off'),
  };
}
