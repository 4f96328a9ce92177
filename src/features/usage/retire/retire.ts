import { isSwitchedOff, switchOff } from '../../../agents/claude/settings/switch-off.ts';
import type { Retirement, RetirementOutcome } from '../../../core/domain/retirement.ts';
import type { Workspace } from '../../../engine/store/workspace.ts';
import { loadInstalledSkills, parsePathArgument } from './installed-skills.ts';
import { moveWithoutOverwrite, pathExists } from './move.ts';
import { planRetirement, type RetirementScope } from './plan.ts';
import { listRetirements, matchesRetirement, saveRetirements, withRetirementLock } from './record.ts';
import { listRetireWarnings, warnOfProjectOverrides } from './warnings.ts';

export interface RetireOptions extends RetirementScope {
  readonly dryRun?: boolean;
}

function isStillRetired({ switches, moved }: Retirement): boolean {
  return moved ? pathExists(moved.to) && !pathExists(moved.from) : switches.every(isSwitchedOff);
}

async function retireUnderLock(
  workspace: Workspace,
  typed: string,
  options: RetireOptions,
): Promise<RetirementOutcome> {
  const { paths } = workspace;
  const earlier = listRetirements(paths);
  // A disabled plugin and a moved copy are no longer in the catalog, so only the record knows them.
  const isUnlisted = ({ moved, switches }: Retirement): boolean =>
    moved ? parsePathArgument(paths, typed) !== null : switches[0]?.section === 'enabledPlugins' && /[@:]/.test(typed);
  const library = await loadInstalledSkills(workspace, typed);
  const done = earlier.find(
    (each) => isUnlisted(each) && matchesRetirement(paths, each, typed) && isStillRetired(each),
  );
  if (done && !library.skills.some(({ owner }) => owner === done.name)) {
    return { name: done.name, retirement: null, backups: [], warnings: [] };
  }

  const plan = await planRetirement(workspace, library, typed, options);
  const { name, switches, moved } = plan;
  if (switches.length === 0 && !moved) {
    return { name, retirement: null, backups: [], warnings: warnOfProjectOverrides(workspace, library, plan) };
  }
  const warnings = listRetireWarnings(workspace, library, plan);
  const skills = plan.skills.map(({ name, aliases, path }) => ({ name, aliases, path }));
  const retirement = { ...plan, skills, at: workspace.now() };
  if (options.dryRun) return { name, retirement, backups: [], warnings };

  // An older record of the same switch was undone by hand, and its earlier value no longer counts.
  const isReplaced = (old: Retirement): boolean =>
    old.name === name && old.switches.some(({ file }) => switches.some((each) => each.file === file));
  // Save the record first: it is harmless if the change then fails, and a change without it could not be undone.
  saveRetirements(paths, [...earlier.filter((old) => !isReplaced(old)), retirement]);
  const backups = switches.flatMap((each) => switchOff(paths, each));
  if (moved) moveWithoutOverwrite(moved.from, moved.to);
  return { name, retirement, backups, warnings };
}

/** Switches off a skill, one copy of it, or its plugin, and records how to undo that. */
export function retireSkill(
  workspace: Workspace,
  typed: string,
  options: RetireOptions = {},
): Promise<RetirementOutcome> {
  return withRetirementLock(workspace.paths, () => retireUnderLock(workspace, typed, options));
}
