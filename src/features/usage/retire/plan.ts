import path from 'node:path';
import { managedSettingsFiles } from '../../../agents/claude/settings/skill-settings.ts';
import { findSettingsRoot, localSettingsFile, planSwitchOff } from '../../../agents/claude/settings/switch-off.ts';
import { findAgent, nameAgent } from '../../../agents/registry/agents.ts';
import { pluralize, shellQuote } from '../../../core/base/strings.ts';
import { UserError } from '../../../core/base/user-error.ts';
import type { Retirement } from '../../../core/domain/retirement.ts';
import { isOwnScope, type Skill } from '../../../core/domain/skill.ts';
import { isWithin, type Paths } from '../../../core/system/paths.ts';
import { toMainCheckoutPath } from '../../../core/system/real-folders.ts';
import { requireReadableProject } from '../../../engine/catalog/identity/denied-projects.ts';
import { resolveSkill } from '../../../engine/catalog/resolve-skill.ts';
import type { Workspace } from '../../../engine/store/workspace.ts';
import { canRetire } from '../types.ts';
import {
  findSkillAtPath,
  type InstalledSkills,
  listProjectSettings,
  parsePathArgument,
  readValidSettings,
} from './installed-skills.ts';
import { pathExists } from './move.ts';

/** Has no switches and no move when the skill is already off. */
export interface RetirementPlan extends Omit<Retirement, 'skills' | 'at'> {
  readonly skills: readonly Skill[];
}

export interface RetirementScope {
  /** For a plugin's skill: switch off the whole plugin. */
  readonly plugin?: boolean;
  /** For a name that several copies share: switch off all of them. */
  readonly allCopies?: boolean;
}

async function findNamedSkill(workspace: Workspace, typed: string): Promise<Skill | null> {
  const found = await resolveSkill(workspace, typed);
  requireReadableProject(found);
  return found.skill;
}

async function findSkill(workspace: Workspace, library: InstalledSkills, typed: string): Promise<Skill> {
  const place = parsePathArgument(workspace.paths, typed);
  const skill =
    place === null
      ? (library.skills.find(({ scope, owner }) => scope === 'plugin' && owner === typed) ??
        library.skills.find(({ qualifiedName }) => qualifiedName === typed.replace(/^\//, '')) ??
        (await findNamedSkill(workspace, typed)))
      : findSkillAtPath(library, place);
  if (skill) return skill;
  throw new UserError(
    place === null ? `${typed} is in the history, but is not installed.` : `No skill is installed at ${place}.`,
    'Run skill-usage --all-projects to see what is installed, or skill-health restore to see what is retired.',
  );
}

function managedError(name: string): UserError {
  return new UserError(
    `Your organisation's managed settings keep ${name} on, and they override yours.`,
    'Ask your administrator to switch it off.',
  );
}

function otherAgentError(paths: Paths, skill: Skill): UserError {
  const agents = skill.agents.map(nameAgent).join(' and ');
  return new UserError(
    `Only ${agents} loads ${skill.name}, and retire changes only Claude Code's settings.`,
    skill.agents.flatMap((id) => findAgent(id)?.describeSwitchOff?.(paths, skill) ?? []).join('\n'),
  );
}

function planPlugin(paths: Paths, library: InstalledSkills, skill: Skill, { plugin }: RetirementScope): RetirementPlan {
  const key = skill.owner;
  const skills = library.skills.filter((each) => each.scope === 'plugin' && each.owner === key && canRetire(each));
  if (!plugin) {
    throw new UserError(
      `${skill.name} comes with the plugin ${key}, and Claude Code cannot switch off one skill of a plugin.`,
      `To switch off the whole plugin (${pluralize(skills.length, 'skill')}, and any agents, hooks and servers), run: ` +
        `skill-health retire ${shellQuote(key)} --plugin`,
    );
  }
  const enabledBy = (files: readonly string[]): unknown => readValidSettings(files).enabledPlugins[key];
  if (enabledBy(managedSettingsFiles(paths))) throw managedError(key);
  const forProjects = library.folders.flatMap((folder) => {
    const deciding = listProjectSettings(paths, folder).findLast((file) => enabledBy([file]) !== undefined);
    return deciding && enabledBy([deciding]) ? localSettingsFile(path.dirname(path.dirname(deciding))) : [];
  });
  // A plugin from no marketplace is on without any setting, and a renamed one by a setting under its old name.
  const isOnForUser =
    enabledBy([paths.settings]) ?? (/@(skills-dir|inline|synced)$/.test(key) || forProjects.length === 0);
  const files = [...(isOnForUser ? [paths.settings] : []), ...new Set(forProjects)];
  const switches = files.map((file) => planSwitchOff({ file, section: 'enabledPlugins', key }));
  return { name: key, skills, project: null, switches, moved: null };
}

/** To `retired/skills/x` beside `skills`. A link is moved itself, and its target is not touched. */
function planMove(paths: Paths, skill: Skill): RetirementPlan {
  if (!isOwnScope(skill.scope)) {
    throw new UserError(
      `${skill.path} is ${skill.scope}, so it cannot be moved.`,
      `To switch off every skill of that name, run: skill-health retire ${shellQuote(skill.name)} --all-copies`,
    );
  }
  const claude = skill.scope === 'project' ? path.join(skill.owner, '.claude') : paths.claude;
  const from = skill.folder ?? skill.path;
  let to = path.join(claude, 'retired', path.relative(claude, from));
  while (pathExists(to)) to += '+';
  return { name: skill.name, skills: [skill], project: skill.owner || null, switches: [], moved: { from, to } };
}

/** Switches off a package's skill by the name that only it has, and leaves its namesakes on. */
function planQualified(paths: Paths, skill: Skill, name: string): RetirementPlan {
  const project = findSettingsRoot(paths, paths.cwd);
  const switches = skill.off
    ? []
    : [planSwitchOff({ file: localSettingsFile(project), section: 'skillOverrides', key: name })];
  return { name, skills: [skill], project, switches, moved: null };
}

/** `--plugin` is a mistake when none of the skills is a plugin's. A plan with no skills was carried out earlier. */
export function requirePlugin(plans: readonly RetirementPlan[]): void {
  if (plans.some(({ skills }) => skills.every(({ scope }) => scope === 'plugin'))) return;
  const names = plans.map(({ name }) => name).join(', ');
  throw new UserError(`${names} ${plans.length === 1 ? 'does' : 'do'} not belong to a plugin.`, 'Leave out --plugin.');
}

function ambiguousNameError(copies: readonly Skill[], name: string): UserError {
  const lines = copies.map(
    ({ path, qualifiedName, shadowedBy }) =>
      `  skill-health retire ${shellQuote(qualifiedName ?? path)}  # ${shadowedBy ? 'shadowed' : 'loads'}`,
  );
  return new UserError(
    `${copies.length} copies are named ${name}, so the name alone does not say which to switch off.`,
    ['Retire one by its path, or all of them with --all-copies:', ...lines].join('\n'),
  );
}

/** Works out how to switch off what was named and nothing else. Writes nothing. */
export async function planRetirement(
  workspace: Workspace,
  library: InstalledSkills,
  typed: string,
  scope: RetirementScope,
): Promise<RetirementPlan> {
  const { paths } = workspace;
  const skill = await findSkill(workspace, library, typed);
  if (!canRetire(skill)) throw otherAgentError(paths, skill);
  if (skill.scope === 'plugin') return planPlugin(paths, library, skill, scope);
  if (skill.qualifiedName && skill.qualifiedName === typed.replace(/^\//, ''))
    return planQualified(paths, skill, skill.qualifiedName);

  const { name } = skill;
  const namesakes = library.skills.filter(
    (other) => other.name === name && other.scope !== 'plugin' && canRetire(other),
  );
  const isByName = parsePathArgument(paths, typed) === null;
  const isElsewhere =
    skill.scope === 'project' &&
    !skill.nested &&
    !isWithin(skill.owner, paths.cwd) &&
    !isWithin(skill.owner, toMainCheckoutPath(paths.cwd));
  if (isByName && isElsewhere && namesakes.length > 1 && !scope.allCopies) throw ambiguousNameError(namesakes, name);

  const own = skill.scope === 'project' ? findSettingsRoot(paths, skill.nested ? paths.cwd : skill.owner) : null;
  const spansProjects = namesakes.some(({ owner }) => own !== null && !isWithin(own, owner));
  const root = scope.allCopies && spansProjects ? null : own;
  const copies = namesakes.filter(
    ({ owner, scope }) => root === null || scope !== 'project' || isWithin(root, owner) || isWithin(owner, root),
  );
  const project = copies.some((copy) => copy.scope !== 'project') ? null : root;
  if (copies.every(({ off }) => off)) return { name, skills: copies, project, switches: [], moved: null };
  if (copies.length > 1 && !scope.allCopies) {
    if (isByName) throw ambiguousNameError(namesakes, name);
    return planMove(paths, skill);
  }
  const file = project === null ? paths.settings : localSettingsFile(project);
  if ((readValidSettings(managedSettingsFiles(paths)).skillOverrides[name] ?? 'off') !== 'off') {
    throw managedError(name);
  }
  const wanted = planSwitchOff({ file, section: 'skillOverrides', key: name });
  const skills = project === null ? namesakes : copies;
  return { name, skills, project, switches: wanted.before === '"off"' ? [] : [wanted], moved: null };
}
