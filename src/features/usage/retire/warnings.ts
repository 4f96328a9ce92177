import path from 'node:path';
import { realPathOf } from '../../../agents/claude/project-folders.ts';
import { readUsageCounters } from '../../../agents/claude/usage-counters.ts';
import { DAY, localDay, wholeDaysBetween } from '../../../core/base/time.ts';
import { counted } from '../../../core/base/strings.ts';
import { isWithin } from '../../../core/system/paths.ts';
import { listOffers, listProjects, observedWindow, tallyInvocations } from '../../../engine/store/invocations.ts';
import type { Workspace } from '../../../engine/store/workspace.ts';
import { classify } from '../classify.ts';
import { placeUses } from '../attribute-uses.ts';
import { type Library, settingsFilesIn, settingsOf } from './installed-skills.ts';
import { findMentions } from './mentions.ts';
import type { Plan } from './plan.ts';

/** With fewer, a skill that one session in five needs goes unused by chance more than one time in ten. */
const ENOUGH_SESSIONS = 10;
const SHOWN_MENTIONS = 8;

function warnOfWeakEvidence({ store, paths, config, now }: Workspace, library: Library, plan: Plan): string[] {
  const observed = observedWindow(store);
  if (observed.from === null || observed.to === null)
    return ['There is no history, so nothing shows that it is unused.'];
  const { staleDays } = config;
  // Skills that only the model can start are left out of the usage report, but their use counts here.
  const skills = library.skills.map((skill) => ({ ...skill, userInvocable: true }));
  const counters = readUsageCounters(paths.claudeJson, () => {});
  const evidence = { ...placeUses(skills, tallyInvocations(store)), observed, counters };
  const usage = classify(skills, { ...evidence, offers: listOffers(store), failures: [] }, staleDays, now());
  const isRetired = (entry: { readonly path: string }): boolean => plan.skills.some(({ path }) => path === entry.path);

  const { project } = plan;
  const sessions = project
    ? listProjects(store).reduce((sum, each) => sum + (isWithin(project, each.project) ? each.sessions : 0), 0)
    : observed.sessions;
  const span = Math.max(1, Math.ceil((observed.to - observed.from) / DAY));
  const age = wholeDaysBetween(Math.min(...plan.skills.map(({ since }) => since)), now());
  const active = usage.active.filter(isRetired);
  if (active.length > 0) {
    return active.map(
      ({ skill, count, lastAt }) => `${skill} is in use: ${counted(count, 'time')}, last on ${localDay(lastAt)}.`,
    );
  }
  return [
    span < staleDays &&
      `The history covers only ${counted(span, 'day')}, so a skill that you need rarely looks unused.`,
    sessions < ENOUGH_SESSIONS &&
      `The history has only ${counted(sessions, 'session')} in which it could have been used.`,
    age < staleDays &&
      !usage.stale.some(isRetired) &&
      `It was installed within the last ${age === 0 ? 'day' : counted(age + 1, 'day')}.`,
    usage.dead.some((entry) => isRetired(entry) && entry.reason === 'description-dropped') &&
      'The model was shown its name without the description, so it had little chance.',
  ].flatMap((doubt) => doubt || []);
}

function warnOfMentions({ paths }: Workspace, library: Library, plan: Plan): string[] {
  const places = findMentions(paths, library, plan.skills);
  const rest = places.length - SHOWN_MENTIONS;
  return [
    ...places.slice(0, SHOWN_MENTIONS).map((place) => `${place} names it, and may depend on it.`),
    ...(rest > 0 ? [`It is named in ${counted(rest, 'more file')}.`] : []),
  ];
}

/** A project's own setting overrides the user's. */
export function overruled({ paths }: Workspace, library: Library, { name, project, skills }: Plan): string[] {
  if (project !== null || skills.some(({ scope }) => scope === 'plugin')) return [];
  const deciding = library.folders.flatMap(
    (folder) => settingsFilesIn(paths, folder).findLast((file) => name in settingsOf([file]).skillOverrides) ?? [],
  );
  return [...new Set(deciding)]
    .filter((file) => settingsOf([file]).skillOverrides[name] !== 'off')
    .map((file) => `It stays on in one project, until you remove it from skillOverrides in ${file}.`);
}

function warnOfMoveEffects(library: Library, { skills: [skill], moved }: Plan): string[] {
  if (!skill || !moved) return [];
  const replacements = library.skills.filter(({ shadowedBy }) => shadowedBy === skill.path);
  const isLinkedIn = realPathOf(path.dirname(moved.from)) !== path.dirname(moved.from);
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

/** Reasons not to retire it. A moved copy leaves its name working, and a shadowed one cannot have been in use. */
export function doubtsAbout(workspace: Workspace, library: Library, plan: Plan): string[] {
  const isHidden = plan.skills.every(({ shadowedBy }) => shadowedBy !== null);
  return [
    ...(isHidden ? [] : [...warnOfWeakEvidence(workspace, library, plan), ...warnOfMentions(workspace, library, plan)]),
    ...(plan.moved ? warnOfMoveEffects(library, plan) : overruled(workspace, library, plan)),
  ];
}
