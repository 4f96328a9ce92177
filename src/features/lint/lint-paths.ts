import fs from 'node:fs';
import path from 'node:path';
import { isOn, listedDescription } from '../../agents/claude/skills/frontmatter.ts';
import type { Complain } from '../../agents/claude/settings/json-file.ts';
import { USUAL_BUDGET } from '../../agents/claude/skills/listing-budget.ts';
import { pluginInFolder } from '../../agents/claude/skills/plugins.ts';
import { realPathOf } from '../../agents/claude/project-folders.ts';
import { filesOfPlugin, skillsIn } from '../../agents/claude/skills/skill-files.ts';
import { UserError } from '../../core/base/user-error.ts';
import { loadRedactor } from '../../core/redact/redact.ts';
import type { Paths } from '../../core/system/paths.ts';
import { kindAt } from './files.ts';
import { type Entry, overBudget, overlaps } from './library-rules.ts';
import type { LintReport } from './diagnostics.ts';
import { examine } from './lint-skill.ts';
import { lineOfKey } from './parsed-skill.ts';
import {
  fileTarget,
  mayBeListedByMarketplace,
  skillFoldersUnder,
  skillTarget,
  straysIn,
  type Target,
} from './targets.ts';

/** Folders in which nesting too deep is an error. Elsewhere a manifest or an installer may load any folder. */
function skillsFoldersAround(paths: Paths, places: readonly string[]): string[] {
  const roots = places.flatMap((place) => /^.*[/\\]\.claude[/\\]skills(?=$|[/\\])/.exec(place)?.[0] ?? []);
  return [...new Set([...roots, path.join(paths.claude, 'skills')])];
}

function findTargetsInFolder(paths: Paths, root: string): Target[] {
  const found = skillFoldersUnder(root).map(skillTarget);
  const around = [root, path.join(root, 'skills'), path.join(root, '.claude', 'skills')];
  const strays = skillsFoldersAround(paths, [...around, ...found.map((target) => target.path)])
    .flatMap((folder) =>
      straysIn(
        folder,
        skillsIn(folder, () => {}),
      ),
    )
    .filter((stray) => stray.path.startsWith(root + path.sep));
  return [...strays, ...found];
}

function resolveTargets(paths: Paths, typed: string, installed: (name: string) => string | undefined): Target[] {
  const given = path.resolve(paths.cwd, typed);
  const place = fs.existsSync(given) ? given : installed(typed.replace(/^\//, ''));
  if (place === undefined) {
    throw new UserError(
      `${given} does not exist, and no installed skill has that name.`,
      'Give a SKILL.md, a folder to search or the name of a skill. Give nothing to lint all installed skills.',
    );
  }
  if (kindAt(place) !== 'folder') {
    if (kindAt(place) === 'file' && /\.(md|markdown|txt)$/i.test(place)) return [fileTarget(place)];
    throw new UserError(`${place} is not a Markdown file.`, "Give a SKILL.md, or the skill's folder.");
  }
  const targets = findTargetsInFolder(paths, place);
  if (targets.length > 0) return targets;
  throw new UserError(
    `There is no SKILL.md in ${place}, at any depth.`,
    'Check the path. Name a legacy command by its file.',
  );
}

function findPluginTargets(root: string, complain: Complain): Target[] {
  const skills = path.join(root, 'skills');
  const plugin = pluginInFolder(root, complain);
  const loaded = (plugin ? filesOfPlugin(plugin, () => {}) : skillsIn(skills, () => {})).flatMap(({ folder }) =>
    folder === null ? [] : skillTarget(folder),
  );
  const others = mayBeListedByMarketplace(root) ? skillFoldersUnder(skills).map(skillTarget) : straysIn(skills, loaded);
  const targets = [...loaded, ...others];
  if (targets.length > 0) return targets.map((target) => ({ ...target, pluginRoot: root }));
  throw new UserError(
    fs.existsSync(root) ? `${skills} holds no skills.` : `${root} does not exist.`,
    "Give --plugin-dir the plugin's own folder, which has skills/<name>/SKILL.md.",
  );
}

export interface Wanted {
  /** Files, folders to search, or names of installed skills. */
  readonly places: readonly string[];
  readonly pluginDirs: readonly string[];
  /** The file of the installed skill with a name. */
  readonly installed: (name: string) => string | undefined;
}

/** Lints the given paths and names. Finding nothing is an error, so that a mistyped path cannot pass a gate. */
export async function lintPaths(paths: Paths, wanted: Wanted, complain: Complain): Promise<LintReport> {
  const targets = new Map<string, Target>();
  for (const target of [
    ...wanted.pluginDirs.flatMap((root) => findPluginTargets(path.resolve(paths.cwd, root), complain)),
    ...wanted.places.flatMap((place) => resolveTargets(paths, place, wanted.installed)),
  ]) {
    const key = realPathOf(target.path) ?? target.path;
    if (!targets.has(key)) targets.set(key, target);
  }
  const redact = await loadRedactor();
  const entries: Entry[] = [];
  const skills = [...targets.values()].map((target) => {
    const { linted, subject } = examine(target, redact);
    const fields = subject?.frontmatter.fields ?? {};
    if (subject && target.known.length === 0 && !isOn(fields['disable-model-invocation']) && !fields.paths) {
      const description = redact(listedDescription(subject.frontmatter));
      entries.push({ ...target, description, project: null, line: lineOfKey(subject, 'description') });
    }
    return linted;
  });
  return { skills, library: [...overBudget(entries, USUAL_BUDGET, false), ...overlaps(entries)] };
}
