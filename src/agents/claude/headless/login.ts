import { asArray, asRecord, asText } from '../../../core/base/json.ts';
import { DEFAULT_MODEL } from '../../../core/domain/trial.ts';
import type { Environment, Paths } from '../../../core/system/paths.ts';
import { readJsonFile } from '../settings/json-file.ts';
import { ownRunEnvironment } from './client.ts';

/** The settings that say how to reach a model. */
const LOGIN_KEYS = [
  'apiKeyHelper',
  'awsAuthRefresh',
  'awsCredentialExport',
  'gcpAuthRefresh',
  'forceLoginMethod',
  'forceLoginOrgUUID',
  'modelOverrides',
];

/** What a run with `--setting-sources ""` needs of the user's settings. */
export interface LoginSettings {
  readonly env: Environment;
  /** For a private file named by `--settings`. Never for the command line, which other users can read. */
  readonly settings: Readonly<Record<string, unknown>>;
  /** The user's own deny rules. */
  readonly deny: readonly string[];
}

export function readLoginSettings(paths: Paths): LoginSettings {
  // Claude Code ignores a settings file that it cannot parse, so such a file holds no login.
  const settings = readJsonFile(paths.settings, () => {});
  const variables = Object.entries(asRecord(settings.env)).map(([name, value]) => [name, String(value)]);
  return {
    env: ownRunEnvironment({ ...paths, env: { ...paths.env, ...Object.fromEntries(variables) } }),
    settings: Object.fromEntries(LOGIN_KEYS.flatMap((key) => (key in settings ? [[key, settings[key]]] : []))),
    deny: asArray(asRecord(settings.permissions).deny).flatMap((rule) => asText(rule) ?? []),
  };
}

/** The model of the user's own sessions. */
export function readUserModel(paths: Paths): string {
  const { model } = readJsonFile(paths.settings, () => {});
  return asText(readLoginSettings(paths).env.ANTHROPIC_MODEL) ?? asText(model) ?? DEFAULT_MODEL;
}
