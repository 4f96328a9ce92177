import { isSwitchedOff, planSwitchOff, undoSwitchOff } from '../../../agents/claude/settings/switch-off.ts';
import { findClosestWord } from '../../../core/base/closest-word.ts';
import { shellQuote } from '../../../core/base/strings.ts';
import { UserError } from '../../../core/base/user-error.ts';
import type { Retirement, RetirementOutcome } from '../../../core/domain/retirement.ts';
import { isWithin, type Paths } from '../../../core/system/paths.ts';
import { toMainCheckoutPath } from '../../../core/system/real-folders.ts';
import { type ResolvedSkill, resolveSkill } from '../../../engine/catalog/resolve-skill.ts';
import type { Workspace } from '../../../engine/store/workspace.ts';
import {
  findSkillAtPath,
  listProjectSettings,
  loadInstalledSkills,
  parsePathArgument,
  readValidSettings,
} from './installed-skills.ts';
import { moveWithoutOverwrite, pathExists, removeEmptyParents } from './move.ts';
import { listRetirements, matchesRetirement, saveRetirements, withRetirementLock } from './record.ts';

/** Prefers a name to an alias, then the current project to another, then the latest record. */
function findRetirement(paths: Paths, all: readonly Retirement[], typed: string): Retirement | undefined {
  const named = [
    ({ name }: Retirement): boolean => name === typed,
    ({ project }: Retirement): boolean => project === null || isWithin(project, toMainCheckoutPath(paths.cwd)),
  ].reduce(
    (left, isBetter) => (left.some(isBetter) ? left.filter(isBetter) : left),
    all.filter((each) => matchesRetirement(paths, each, typed)),
  );
  if (new Set(named.map(({ name, project }) => `${name} ${project}`)).size <= 1) return named.at(-1);
  const lines = named.map(({ skills, name }) => `  skill-health restore ${shellQuote(skills[0]?.path ?? name)}`);
  throw new UserError(`More than one retired skill matches ${typed}.`, ['Name one by its path:', ...lines].join('\n'));
}

function listFilesDisabling(paths: Paths, name: string, project: string | null): string[] {
  const files = [paths.settings, ...listProjectSettings(paths, project ?? paths.cwd)];
  return files.filter((file) => readValidSettings([file]).skillOverrides[name] === 'off');
}

/** A skill that was switched off by hand, or in /skills, has no earlier value to go back to. */
async function inferRetirement(workspace: Workspace, typed: string, all: readonly Retirement[]): Promise<Retirement> {
  const place = parsePathArgument(workspace.paths, typed);
  const resolved = async (): Promise<ResolvedSkill> => {
    const skill = place === null ? undefined : findSkillAtPath(await loadInstalledSkills(workspace, [typed]), place);
    return skill ? { name: skill.name, skill } : resolveSkill(workspace, typed);
  };
  const { name: plainName, skill } = await resolved().catch((error: unknown) => {
    const retiredNames = all.map((each) => each.name);
    const meant = findClosestWord(typed, retiredNames);
    throw meant ? new UserError(`Nothing named "${typed}" is retired.`, `Did you mean ${meant}?`) : error;
  });
  const name = skill?.qualifiedName === typed ? typed : plainName;
  const project = skill?.scope === 'project' && !skill.nested ? skill.owner : null;
  const switches = listFilesDisabling(workspace.paths, name, project).map(
    (file) => ({ file, section: 'skillOverrides', key: name, before: null }) as const,
  );
  return { name, skills: [], project, at: workspace.now(), switches, moved: null };
}

async function restoreUnderLock(workspace: Workspace, typed: string): Promise<RetirementOutcome> {
  const { paths } = workspace;
  const all = listRetirements(paths);
  const recorded = findRetirement(paths, all, typed);
  const found = recorded ?? (await inferRetirement(workspace, typed, all));
  const switches = found.switches.filter(isSwitchedOff);
  for (const each of switches) planSwitchOff(each);
  const moved = found.moved && pathExists(found.moved.to) ? found.moved : null;
  if (moved) {
    moveWithoutOverwrite(moved.to, moved.from);
    removeEmptyParents(moved.to);
  }
  const backups = switches.flatMap((each) => undoSwitchOff(paths, each));
  const remaining = all.filter((each) => each !== recorded);
  if (recorded) saveRetirements(paths, remaining);

  const warnings = [
    ...found.switches
      .filter((each) => !switches.includes(each))
      .map(({ file }) => `Its setting in ${file} has been changed since it was retired, and was left as it is.`),
    ...(found.moved && !pathExists(found.moved.from) ? [`The retired copy is no longer at ${found.moved.to}.`] : []),
    ...listFilesDisabling(paths, found.name, found.project).map(
      (file) => `${file} also switches it off. Restore it again to undo that.`,
    ),
  ];
  const retirement = switches.length > 0 || moved ? { ...found, switches, moved } : null;
  return { name: found.name, retirement, backups, warnings };
}

/** Puts back what was there before `retire`. A value that someone has changed since then stays as it is. */
export function restoreSkill(workspace: Workspace, typed: string): Promise<RetirementOutcome> {
  return withRetirementLock(workspace.paths, () => restoreUnderLock(workspace, typed));
}
