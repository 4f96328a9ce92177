import fs from 'node:fs';
import path from 'node:path';
import { readPluginFolder } from '../../agents/claude/plugins/manifest.ts';
import { listPluginFiles } from '../../agents/claude/plugins/plugin-files.ts';
import type { ReportProblem } from '../../agents/claude/settings/json-file.ts';
import { listedDescription, readBooleanField } from '../../agents/claude/skills/frontmatter.ts';
import { readListingBudget } from '../../agents/claude/skills/listing-budget.ts';
import { listSkillFiles } from '../../agents/claude/skills/skill-files.ts';
import { UserError } from '../../core/base/user-error.ts';
import type { Skill } from '../../core/domain/skill.ts';
import { loadRedactor } from '../../core/redact/redact.ts';
import type { Paths } from '../../core/system/paths.ts';
import { tryRealPath } from '../../core/system/real-folders.ts';
import { findSkillByName } from '../../engine/catalog/match-installed-skill.ts';
import { suggestSkillNames } from '../../engine/catalog/resolve-skill.ts';
import { unpackIfArchive } from '../../engine/catalog/skill-archive.ts';
import type { LintReport } from './diagnostics.ts';
import { getPathKind } from './files.ts';
import { lintTarget } from './lint-skill.ts';
import { checkListingBudget, checkOverlaps, type LintListingEntry } from './listing-rules.ts';
import { lineOfKey } from './parsed-skill.ts';
import {
  createFileTarget,
  createFolderTarget,
  findSkillFoldersUnder,
  findUnloadedSkills,
  type LintTarget,
  mayBeListedByMarketplace,
} from './targets.ts';

const ignore: ReportProblem = () => {};

/** Folders in which nesting too deep is an error. Elsewhere a manifest or an installer may load any folder. */
function skillsFoldersAround(paths: Paths, places: readonly string[]): string[] {
  const roots = places.flatMap((place) => /^.*[/\\]\.claude[/\\]skills(?=$|[/\\])/.exec(place)?.[0] ?? []);
  return [...new Set([...roots, path.join(paths.claude, 'skills')])];
}

function findTargetsInFolder(paths: Paths, root: string): LintTarget[] {
  const found = findSkillFoldersUnder(root).map(createFolderTarget);
  const around = [root, path.join(root, 'skills'), path.join(root, '.claude', 'skills')];
  const strays = skillsFoldersAround(paths, [...around, ...found.map((target) => target.path)])
    .flatMap((folder) => findUnloadedSkills(folder, listSkillFiles(folder, ignore)))
    .filter((stray) => stray.path.startsWith(root + path.sep));
  return [...strays, ...found];
}

function resolveTargets(paths: Paths, typed: string, installed: readonly Skill[]): LintTarget[] {
  const given = path.resolve(paths.cwd, typed);
  const place = fs.existsSync(given)
    ? unpackIfArchive(paths, given)
    : findSkillByName(installed, typed.replace(/^\//, ''))?.path;
  if (place === undefined) {
    throw new UserError(
      `${given} does not exist, and no installed skill has that name.`,
      suggestSkillNames(
        typed,
        installed.map(({ name }) => name),
      ) ?? 'Give a SKILL.md, a folder to search or the name of a skill. Give nothing to lint all installed skills.',
    );
  }
  if (getPathKind(place) !== 'folder') {
    if (getPathKind(place) === 'file' && /\.(md|markdown|txt)$/i.test(place)) return [createFileTarget(place)];
    throw new UserError(`${place} is not a Markdown file.`, "Give a SKILL.md, or the skill's folder.");
  }
  const targets = findTargetsInFolder(paths, place);
  if (targets.length > 0) return targets;
  throw new UserError(
    `There is no SKILL.md in ${place}, at any depth.`,
    'Check the path. Name a legacy command by its file.',
  );
}

function findPluginTargets(root: string, complain: ReportProblem): LintTarget[] {
  const skills = path.join(root, 'skills');
  const plugin = readPluginFolder(root, complain);
  const loaded = (plugin ? listPluginFiles(plugin, ignore) : listSkillFiles(skills, ignore)).flatMap(({ folder }) =>
    folder === null ? [] : createFolderTarget(folder),
  );
  const others = mayBeListedByMarketplace(root)
    ? findSkillFoldersUnder(skills).map(createFolderTarget)
    : findUnloadedSkills(skills, loaded);
  const targets = [...loaded, ...others];
  if (targets.length > 0) return targets.map((target) => ({ ...target, pluginRoot: root }));
  throw new UserError(
    fs.existsSync(root) ? `${skills} holds no skills.` : `${root} does not exist.`,
    "Give --plugin-dir the plugin's own folder, which has skills/<name>/SKILL.md.",
  );
}

interface LintRequest {
  /** Files, folders to search, or names of installed skills. */
  readonly places: readonly string[];
  readonly pluginDirs: readonly string[];
  readonly installed: readonly Skill[];
}

/** Lints the given paths and names. Finding nothing is an error, so that a mistyped path cannot pass a gate. */
export async function lintPaths(paths: Paths, wanted: LintRequest, complain: ReportProblem): Promise<LintReport> {
  const targets = new Map<string, LintTarget>();
  for (const target of [
    ...wanted.pluginDirs.flatMap((root) => findPluginTargets(path.resolve(paths.cwd, root), complain)),
    ...wanted.places.flatMap((place) => resolveTargets(paths, place, wanted.installed)),
  ]) {
    const key = tryRealPath(target.path) ?? target.path;
    if (!targets.has(key)) targets.set(key, target);
  }
  const redact = await loadRedactor();
  const budget = readListingBudget(paths);
  const entries: LintListingEntry[] = [];
  const skills = [...targets.values()].map((target) => {
    const { linted, subject } = lintTarget({ ...target, maxDescription: budget.description }, redact);
    const fields = subject?.frontmatter.fields ?? {};
    const isListed = !readBooleanField(fields['disable-model-invocation']) && !fields.paths;
    if (subject && isListed && target.known.length === 0) {
      const description = redact(listedDescription(subject.frontmatter));
      entries.push({ ...target, description, project: null, line: lineOfKey(subject, 'description') });
    }
    return linted;
  });
  const library = [...checkListingBudget(entries, budget, false), ...checkOverlaps(entries)];
  return { skills, library };
}
