import fs from 'node:fs';
import path from 'node:path';
import { asArray, asRecord } from '../../core/base/json.ts';
import { type Complain, readJsonFile } from './json-file.ts';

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
  complain: Complain,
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

/** Unlike skills, shared settings are not sought in the folders above. Local ones are, at the repository's root. */
export function projectSettingsFiles(workingFolder: string, projects: readonly string[]): string[] {
  const own = projects.filter((project) => project === workingFolder);
  const root = projects.filter((project) => project !== workingFolder && fs.existsSync(path.join(project, '.git')));
  return [
    ...own.map((project) => path.join(project, '.claude', 'settings.json')),
    ...[...root, ...own].map((project) => path.join(project, '.claude', 'settings.local.json')),
  ];
}

/** Whether a deny rule keeps the model from calling the skill. It can still be typed. */
export function isDenied(settings: SkillSettings, name: string): boolean {
  return settings.denied.some(
    (rule) =>
      rule === 'Skill' || rule === `Skill(${name})` || rule === `Skill(${name} *)` || rule === `Skill(${name}:*)`,
  );
}
