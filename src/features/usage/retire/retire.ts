import { isSwitchedOff, switchOff } from '../../../agents/claude/settings/switch-off.ts';
import type { Retirement, RetirementOutcome } from '../../../core/domain/retirement.ts';
import type { Paths } from '../../../core/system/paths.ts';
import type { Workspace } from '../../../engine/store/workspace.ts';
import { type InstalledSkills, loadInstalledSkills, parsePathArgument } from './installed-skills.ts';
import { moveWithoutOverwrite, pathExists } from './move.ts';
import { planRetirement, type RetirementPlan, type RetirementScope, requirePlugin } from './plan.ts';
import { listRetirements, matchesRetirement, saveRetirements, withRetirementLock } from './record.ts';
import { listRetireWarnings, warnOfProjectOverrides } from './warnings.ts';

export interface RetireOptions extends RetirementScope {
  readonly dryRun?: boolean;
}

function isStillRetired({ switches, moved }: Retirement): boolean {
  return moved ? pathExists(moved.to) && !pathExists(moved.from) : switches.every(isSwitchedOff);
}

/** A disabled plugin and a moved copy are no longer in the catalog, so only the record knows them. */
function planForUnlisted(paths: Paths, library: InstalledSkills, typed: string): RetirementPlan | null {
  const isUnlisted = ({ moved, switches }: Retirement): boolean =>
    moved ? parsePathArgument(paths, typed) !== null : switches[0]?.section === 'enabledPlugins' && /[@:]/.test(typed);
  const done = listRetirements(paths).find(
    (each) => isUnlisted(each) && matchesRetirement(paths, each, typed) && isStillRetired(each),
  );
  if (!done || library.skills.some(({ owner }) => owner === done.name)) return null;
  return { name: done.name, skills: [], project: done.project, switches: [], moved: null };
}

function describePlan(workspace: Workspace, library: InstalledSkills, plan: RetirementPlan): RetirementOutcome {
  const { name, switches, moved } = plan;
  if (switches.length === 0 && !moved) {
    const warnings = plan.skills.length > 0 ? warnOfProjectOverrides(workspace, library, plan) : [];
    return { name, retirement: null, backups: [], warnings };
  }
  const skills = plan.skills.map(({ name, aliases, path }) => ({ name, aliases, path }));
  const retirement = { ...plan, skills, at: workspace.now() };
  return { name, retirement, backups: [], warnings: listRetireWarnings(workspace, library, plan) };
}

/** Returns the backup of each settings file that was changed. */
function applyRetirements(paths: Paths, retirements: readonly Retirement[]): Map<string, string[]> {
  // An older record of the same switch was undone by hand, and its earlier value no longer counts.
  const isReplaced = (old: Retirement): boolean =>
    retirements.some(
      ({ name, switches }) =>
        old.name === name && old.switches.some(({ file }) => switches.some((each) => each.file === file)),
    );
  // Save the record first: it is harmless if the change then fails, and a change without it could not be undone.
  saveRetirements(paths, [...listRetirements(paths).filter((old) => !isReplaced(old)), ...retirements]);
  const switches = retirements.flatMap((each) => each.switches);
  const backups = new Map<string, string[]>();
  for (const file of new Set(switches.map((each) => each.file))) {
    backups.set(
      file,
      switchOff(
        paths,
        file,
        switches.filter((each) => each.file === file),
      ),
    );
  }
  for (const { moved } of retirements) if (moved) moveWithoutOverwrite(moved.from, moved.to);
  return backups;
}

async function retireUnderLock(
  workspace: Workspace,
  typed: readonly string[],
  options: RetireOptions,
): Promise<RetirementOutcome[]> {
  const { paths } = workspace;
  const library = await loadInstalledSkills(workspace, typed);
  // Several arguments can come to one change, as two skills of a plugin do.
  const byChange = new Map<string, RetirementPlan>();
  for (const each of typed) {
    const plan = planForUnlisted(paths, library, each) ?? (await planRetirement(workspace, library, each, options));
    byChange.set(JSON.stringify([plan.name, plan.project, plan.moved?.from]), plan);
  }
  const plans = [...byChange.values()];
  if (options.plugin) requirePlugin(plans);

  // A skill that goes too is no reason to keep the one that it names.
  const retired = new Set(plans.flatMap(({ skills }) => skills));
  const outcomes = plans.map((plan) => describePlan(workspace, { ...library, leaving: retired }, plan));
  const retirements = outcomes.flatMap(({ retirement }) => retirement ?? []);
  if (options.dryRun || retirements.length === 0) return outcomes;
  const backups = applyRetirements(paths, retirements);
  return outcomes.map((outcome) => ({
    ...outcome,
    backups: outcome.retirement?.switches.flatMap(({ file }) => backups.get(file) ?? []) ?? [],
  }));
}

/**
 * Switches off skills, single copies or plugins, and records how to undo each. If one of them cannot be retired,
 * nothing is changed.
 */
export function retireSkills(
  workspace: Workspace,
  typed: readonly string[],
  options: RetireOptions = {},
): Promise<RetirementOutcome[]> {
  return withRetirementLock(workspace.paths, () => retireUnderLock(workspace, typed, options));
}
