import path from 'node:path';
import { parse } from 'smol-toml';
import { asArray, asRecord, asText } from '../../../core/base/json.ts';
import { errorMessage } from '../../../core/base/user-error.ts';
import { type Paths, resolveUserPath } from '../../../core/system/paths.ts';
import { readText } from '../../../core/system/read-text.ts';
import { tryRealPath } from '../../../core/system/real-folders.ts';

/** What `config.toml` switches off. */
export interface CodexSettings {
  isSkillOff(name: string, realPath: string): boolean;
  isPluginOff(id: string): boolean;
}

function readConfig(file: string, report: (problem: string) => void): Record<string, unknown> {
  try {
    return parse(readText(file) ?? '', { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    // The rest of the message quotes the file, which may hold a key.
    const [cause] = errorMessage(error).split('\n');
    report(`Cannot read ${file}, so skills that it switches off count as on: ${cause}`);
    return {};
  }
}

export function readCodexSettings(paths: Paths, home: string, report: (problem: string) => void): CodexSettings {
  const { skills, plugins } = readConfig(path.join(home, 'config.toml'), report);
  const entries = asArray(asRecord(skills).config)
    .map(asRecord)
    .map(({ name, path: file, enabled }) => ({
      name,
      file: asText(file) && tryRealPath(resolveUserPath({ home: paths.home, cwd: home }, String(file))),
      enabled,
    }));
  return {
    isSkillOff: (name, realPath) =>
      entries.findLast((entry) => entry.name === name || entry.file === realPath)?.enabled === false,
    isPluginOff: (id) => asRecord(asRecord(plugins)[id]).enabled === false,
  };
}

/** Whether the skill's `agents/openai.yaml` lets only the user start it. A YAML parser would slow every command. */
export function isTypedOnly(folder: string): boolean {
  const text = readText(path.join(folder, 'agents', 'openai.yaml')) ?? '';
  return /^[^#\n]*\ballow_implicit_invocation["']?\s*:\s*false\b/im.test(text);
}
