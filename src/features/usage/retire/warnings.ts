import path from 'node:path';
import { readUsageCounters } from '../../../agents/claude/usage-counters.ts';
import { listActiveAgents } from '../../../agents/registry/agents.ts';
import { pluralize } from '../../../core/base/strings.ts';
import { DAY, formatLocalDate, wholeDaysBetween } from '../../../core/base/time.ts';
import { countUses } from '../../../core/domain/invocation.ts';
import { tryRealPath } from '../../../core/system/real-folders.ts';
import { listListingCounts, listProjects, loadHistorySpan } from '../../../engine/store/invocations.ts';
import type { Workspace } from '../../../engine/store/workspace.ts';
import { describeIndirectUse } from '../advice.ts';
import { classifyUsage } from '../classify.ts';
import { type InstalledSkills, listProjectSettings, readValidSettings } from './installed-skills.ts';
import { findMentions } from './mentions.ts';
import type { RetirementPlan } from './plan.ts';

/** With fewer, a skill that one session in five needs goes unused by chance more than one time in ten. */
const ENOUGH_SESSIONS = 10;
const SHOWN_MENTIONS = 8;

function warnOfWeakEvidence(
  { store, paths, config, now }: Workspace,
  { index, findIndirectUse }: InstalledSkills,
  plan: RetirementPlan,
): string[] {
  const observed = loadHistorySpan(store);
  if (observed.from === null || observed.to === null)
    return ['There is no history, so nothing shows that it is unused.'];
  const { staleDays } = config;
  // Skills that only the model can start are left out of the usage report, but their use counts here.
  const skills = plan.skills.map((skill) => ({ ...skill, userInvocable: true }));
  const counters = readUsageCounters(paths.claudeJson, () => {});
  const evidence = { index, observed, counters, findIndirectUse, maxDescription: 0 };
  const usage = classifyUsage(
    skills,
    { ...evidence, offers: listListingCounts(store), failures: [] },
    staleDays,
    now(),
  );

  const { project } = plan;
  const sessions = project
    ? listProjects(store).reduce((sum, each) => sum + (index.isInProject(project, each.project) ? each.sessions : 0), 0)
    : observed.sessions;
  const span = Math.max(1, Math.ceil((observed.to - observed.from) / DAY));
  const age = wholeDaysBetween(Math.min(...plan.skills.map(({ since }) => since)), now());
  const active = usage.active;
  if (active.length > 0) {
    return active.map(
      ({ skill, qualifiedName = skill, count, indirect, lastAt }) =>
        `${qualifiedName} is in use: ${[...(count > 0 ? [pluralize(count, 'time')] : []), ...describeIndirectUse(indirect)].join(', ')}, last on ${formatLocalDate(lastAt)}.`,
    );
  }
  const unexplained = countUses(plan.skills.flatMap(index.listUnexplained).flatMap(({ uses }) => uses));
  return [
    unexplained &&
      `Its name has ${pluralize(unexplained.count, 'use')} that may have been its own, the last on ${formatLocalDate(unexplained.lastAt)}.`,
    span < staleDays &&
      `The history covers only ${pluralize(span, 'day')}, so a skill that you need rarely looks unused.`,
    sessions < ENOUGH_SESSIONS &&
      `The history has only ${pluralize(sessions, 'session')} in which it could have been used.`,
    age < staleDays &&
      usage.stale.length === 0 &&
      `It was installed within the last ${age === 0 ? 'day' : pluralize(age + 1, 'day')}.`,
    usage.dead.some(({ otherReads }) => otherReads > 0) &&
      'The model has read its file, and something may depend on that.',
    usage.dead.some((entry) => entry.reason === 'description-dropped') &&
      'The model was shown its name without the description, so it had little chance.',
  ].flatMap((doubt) => doubt || []);
}

function warnOfMentions({ paths }: Workspace, library: InstalledSkills, plan: RetirementPlan): string[] {
  const places = findMentions(paths, library, plan.skills);
  const rest = places.length - SHOWN_MENTIONS;
  return [
    ...places.slice(0, SHOWN_MENTIONS).map((place) => `${place} names it, and may depend on it.`),
    ...(rest > 0 ? [`It is named in ${pluralize(rest, 'more file')}.`] : []),
  ];
}

/** A project's own setting overrides the user's. */
export function warnOfProjectOverrides(
  { paths }: Workspace,
  library: InstalledSkills,
  { name, project, skills }: RetirementPlan,
): string[] {
  if (project !== null || skills.some(({ scope }) => scope === 'plugin')) return [];
  const deciding = library.folders.flatMap(
    (folder) =>
      listProjectSettings(paths, folder).findLast((file) => name in readValidSettings([file]).skillOverrides) ?? [],
  );
  return [...new Set(deciding)]
    .filter((file) => readValidSettings([file]).skillOverrides[name] !== 'off')
    .map((file) => `It stays on in one project, until you remove it from skillOverrides in ${file}.`);
}

function warnOfMoveEffects(library: InstalledSkills, { skills: [skill], moved }: RetirementPlan): string[] {
  if (!skill || !moved) return [];
  const replacements = library.skills.filter(({ shadowedBy }) => shadowedBy === skill.path);
  const isLinkedIn = tryRealPath(path.dirname(moved.from)) !== path.dirname(moved.from);
  return [
    ...replacements.map((heir) => `${heir.path} loads in its place.`),
    ...(skill.scope === 'project'
      ? ['If the project shares this copy, do not commit the move: others may load it.']
      : []),
    ...(isLinkedIn
      ? [`${path.dirname(moved.from)} is reached by a link, so the copy leaves the link's target too.`]
      : []),
  ];
}

/** Says which agent is affected, where there is more than one. */
function warnOfOtherAgents({ paths, config }: Workspace, library: InstalledSkills, plan: RetirementPlan): string[] {
  const names = new Set(plan.skills.map(({ name }) => name));
  return listActiveAgents(paths, config).flatMap(({ id, name, describeSwitchOff }) => {
    if (describeSwitchOff === undefined) return [];
    const loaded = library.skills.filter((skill) => names.has(skill.name) && !skill.off && skill.agents.includes(id));
    const skill = loaded.find((each) => plan.skills.includes(each)) ?? loaded[0];
    if (!skill) return `This affects Claude Code only. ${name} does not load it.`;
    const isMovedAway = plan.moved !== null && plan.skills.includes(skill) && skill.realPath === skill.path;
    if (isMovedAway) return `This affects ${name} too, which loads the same folder.`;
    return `This affects Claude Code only: ${name} still loads it. ${describeSwitchOff(paths, skill)}`;
  });
}

/** Reasons not to retire it. A moved copy leaves its name working, and a shadowed one cannot have been in use. */
export function listRetireWarnings(workspace: Workspace, library: InstalledSkills, plan: RetirementPlan): string[] {
  const isHidden = plan.skills.every(({ shadowedBy }) => shadowedBy !== null);
  return [
    ...(isHidden ? [] : [...warnOfWeakEvidence(workspace, library, plan), ...warnOfMentions(workspace, library, plan)]),
    ...(plan.moved ? warnOfMoveEffects(library, plan) : warnOfProjectOverrides(workspace, library, plan)),
    ...warnOfOtherAgents(workspace, library, plan),
  ];
}
