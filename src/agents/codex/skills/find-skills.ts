import fs from 'node:fs';
import path from 'node:path';
import { asRecord, asText, parseJson } from '../../../core/base/json.ts';
import { errorMessage, tryOr } from '../../../core/base/user-error.ts';
import type { SkillFields } from '../../../core/domain/skill.ts';
import { listFolderNames } from '../../../core/system/list-folder.ts';
import type { Paths } from '../../../core/system/paths.ts';
import { readText } from '../../../core/system/read-text.ts';
import { tryRealPath } from '../../../core/system/real-folders.ts';
import { splitFrontmatter } from '../../../core/text/frontmatter.ts';
import type { FoundSkillFile } from '../../agent.ts';
import { describeSkillFile, dropDuplicateLinks } from '../../skill-files.ts';
import { type CodexSettings, isTypedOnly, readCodexSettings } from './settings.ts';
import { listSkillRoots, type SkillRoot } from './skill-roots.ts';

const MAX_DEPTH = 6;
const MANIFEST_FOLDERS = ['.codex-plugin', '.claude-plugin'];

/** A plugin that was copied into a skills folder still gives its name to its skills. */
function readPluginPrefix(folder: string, names: readonly string[]): string | null {
  const manifest = MANIFEST_FOLDERS.find((name) => names.includes(name));
  const text = manifest && tryOr(null, () => readText(path.join(folder, manifest, 'plugin.json')));
  const name = asText(asRecord(parseJson(text ?? '')).name);
  return name && `${name}:`;
}

/** The folders that hold a SKILL.md. Codex follows links, and skips hidden folders. */
function listSkillFolders(root: SkillRoot): { folder: string; prefix: string }[] {
  const visited = new Set<string>();
  const walk = (folder: string, outerPrefix: string, depth: number): { folder: string; prefix: string }[] => {
    const real = tryRealPath(folder);
    if (real === null || visited.has(real)) return [];
    visited.add(real);
    const names = listFolderNames(folder);
    const prefix = readPluginPrefix(folder, names) ?? outerPrefix;
    const inner = names.filter((name) => depth < MAX_DEPTH && !/^\.|^node_modules$|\.md$/.test(name));
    return [
      ...(names.includes('SKILL.md') ? [{ folder, prefix }] : []),
      ...inner.flatMap((name) => walk(path.join(folder, name), prefix, depth + 1)),
    ];
  };
  return walk(root.folder, root.prefix, 0);
}

/** Codex ignores Claude Code's own frontmatter keys, and loads nothing that has no frontmatter. */
function interpretFields(file: string, fields: SkillFields): SkillFields {
  const isBare = fields.title === null && splitFrontmatter(tryOr('', () => readText(file) ?? '')).source === null;
  const defect = fields.defect?.replace('Claude Code', 'Codex') ?? (isBare ? 'it has no frontmatter' : null);
  return { ...fields, userInvocable: true, modelInvocable: true, conditional: false, defect };
}

function describeSkill(root: SkillRoot, folder: string, prefix: string, settings: CodexSettings): FoundSkillFile | [] {
  const file = path.join(folder, 'SKILL.md');
  const [realPath, stats] = [fs.realpathSync.native(file), fs.statSync(file)];
  if (!stats.isFile()) return [];
  const modelInvocable = !isTypedOnly(folder);
  return {
    ...{ name: prefix + path.basename(folder), kind: 'skill', path: file, folder, realPath },
    ...describeSkillFile(stats, fs.lstatSync(folder)),
    scope: root.scope,
    owner: root.owner,
    nameFromTitle: (title) => prefix + title,
    interpretFields: (fields) => interpretFields(file, fields),
    restrictions: (name) => ({ modelInvocable, nameOnly: false, off: settings.isSkillOff(name, realPath) }),
  };
}

/** Every skill that Codex would load in any of these working folders. `home` is Codex's own folder. */
export function findCodexSkills(
  paths: Paths,
  home: string,
  workingFolders: readonly string[],
  report: (problem: string) => void,
): FoundSkillFile[] {
  const settings = readCodexSettings(paths, home, report);
  const files = listSkillRoots(paths, home, workingFolders, settings).flatMap((root) =>
    listSkillFolders(root).flatMap(({ folder, prefix }) => {
      try {
        return describeSkill(root, folder, prefix, settings);
      } catch (error) {
        report(`Cannot read the skill in ${folder}: ${errorMessage(error)}`);
        return [];
      }
    }),
  );
  return dropDuplicateLinks(files);
}
