import fs from 'node:fs';
import path from 'node:path';
import { asArray, asRecord } from '../../../core/base/json.ts';
import type { Skill } from '../../../core/domain/skill.ts';
import { type ReportProblem, readJsonFile } from './json-file.ts';

/** The settings that decide which skills load. */
export interface SkillSettings {
  readonly enabledPlugins: Readonly<Record<string, unknown>>;
  readonly skillOverrides: Readonly<Record<string, unknown>>;
  /** Permission rules such as `Skill(deploy)`. */
  readonly denied: readonly unknown[];
}

const NONE: SkillSettings = { enabledPlugins: {}, skillOverrides: {}, denied: [] };

/** Later files win, key by key. */
export function readSkillSettings(
  files: readonly string[],
  complain: ReportProblem,
  base: SkillSettings = NONE,
): SkillSettings {
  return files.reduce((merged, file) => {
    const settings = readJsonFile(file, complain);
    return {
      enabledPlugins: { ...merged.enabledPlugins, ...asRecord(settings.enabledPlugins) },
      skillOverrides: { ...merged.skillOverrides, ...asRecord(settings.skillOverrides) },
      denied: [...merged.denied, ...asArray(asRecord(settings.permissions).deny)],
    };
  }, base);
}

/**
 * Unlike skills, shared settings are not inherited from parent folders. Local settings are, from the repository's root.
 */
export function projectSettingsFiles(workingFolder: string, projects: readonly string[]): string[] {
  const own = projects.filter((project) => project === workingFolder);
  const root = projects.filter((project) => project !== workingFolder && fs.existsSync(path.join(project, '.git')));
  return [
    ...own.map((project) => path.join(project, '.claude', 'settings.json')),
    ...[...root, ...own].map((project) => path.join(project, '.claude', 'settings.local.json')),
  ];
}

/** A setting counts only when it holds in all of these, one for each working folder that the skill loads in. */
export function findRestrictions(
  settings: readonly SkillSettings[],
  name: string,
  inPlugin: boolean,
): Pick<Skill, 'modelInvocable' | 'nameOnly' | 'off'> {
  const isOverridden = (value: string): boolean =>
    !inPlugin && settings.every(({ skillOverrides }) => skillOverrides[name] === value);
  // These stop the model from calling the skill. It can still be typed.
  const rules: unknown[] = ['Skill', `Skill(${name})`, `Skill(${name} *)`, `Skill(${name}:*)`];
  const isDenied = settings.every(({ denied }) => denied.some((rule) => rules.includes(rule)));
  return {
    modelInvocable: !isDenied && !isOverridden('user-invocable-only'),
    nameOnly: isOverridden('name-only'),
    off: isOverridden('off'),
  };
}
