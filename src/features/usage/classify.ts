import { groupBy } from '../../core/base/maps.ts';
import { wholeDaysBetween } from '../../core/base/time.ts';
import {
  countUses,
  countUsesByAgent,
  type HistorySpan,
  type InvocationCount,
  type ListingCount,
  type LoadFailure,
  MAIN_AGENT,
  type UseTotal,
} from '../../core/domain/invocation.ts';
import type { Skill } from '../../core/domain/skill.ts';
import type { TeamUse, TeamUses } from '../../core/domain/team.ts';
import type { SkillIndex } from '../../engine/catalog/identity/types.ts';
import { findDeadReason } from './dead-reason.ts';
import type { IndirectEvidence } from './indirect-uses.ts';
import { estimateListingTokens } from './listing-tokens.ts';
import {
  type ClassifiedSkills,
  canRetire,
  type DeadSkill,
  type ExcludedSkill,
  type IdlePlugin,
  type ListedSkill,
  type OrphanSkill,
  sumListingTokens,
  type UsedSkill,
} from './types.ts';

export interface UsageEvidence {
  readonly index: SkillIndex;
  readonly observed: HistorySpan;
  readonly offers: readonly ListingCount[];
  readonly failures: readonly LoadFailure[];
  /** Claude Code's own lifetime counts. */
  readonly counters: readonly InvocationCount[];
  readonly findIndirectUse: (skill: Skill) => IndirectEvidence;
  /** Where the user's settings cut a description in the listing. */
  readonly maxDescription: number;
  readonly team?: TeamUses;
  /** Set where there is another agent besides Claude Code: the ids of those that have a history. */
  readonly recordedAgents?: readonly string[];
  /** Counts this agent's use alone. */
  readonly agent?: string;
}

function summarizeUses(
  { agent, recordedAgents }: UsageEvidence,
  all: readonly InvocationCount[],
): (UseTotal & Pick<UsedSkill, 'usedBy'>) | undefined {
  const uses = agent === undefined ? all : all.filter((use) => (use.agent ?? MAIN_AGENT) === agent);
  const sum = countUses(uses);
  return sum && recordedAgents ? { ...sum, usedBy: countUsesByAgent(uses) } : sum;
}

/** Skills that ran and are not listed. Uses that may have been a dead skill's are reported with that skill instead. */
function listOrphans(evidence: UsageEvidence, listed: readonly Skill[], dead: readonly DeadSkill[]): OrphanSkill[] {
  const { index } = evidence;
  const deadPaths = new Set(dead.map(({ path }) => path));
  const accounted = new Set(
    listed.flatMap((skill) => [
      index.identifyInstalled(skill),
      ...(deadPaths.has(skill.path) ? index.listUnexplained(skill) : []),
    ]),
  );
  return index.used.flatMap((identity) => {
    const sum = accounted.has(identity) ? undefined : summarizeUses(evidence, identity.uses);
    return sum ? { skill: identity.name, ...sum, kind: identity.kind, project: identity.project } : [];
  });
}

/** Team figures include this machine's. A use that was matched only locally still keeps a skill alive. */
function mergeTeamUse(own: UseTotal | undefined, shared: TeamUse | undefined): TeamUse | undefined {
  if (!own) return shared;
  return {
    count: Math.max(own.count, shared?.count ?? 0),
    lastAt: Math.max(own.lastAt, shared?.lastAt ?? 0),
    machines: shared?.machines ?? 1,
  };
}

/** The time that this machine's history and the team's cover between them. The sessions are this machine's. */
export function mergeObservedPeriods(own: HistorySpan, team: TeamUses | undefined): HistorySpan {
  const { from = null, to = null } = team?.observed ?? {};
  if (from === null || to === null) return own;
  return { ...own, from: Math.min(from, own.from ?? from), to: Math.max(to, own.to ?? to) };
}

const byName = (a: { skill: string }, b: { skill: string }): number =>
  Number(a.skill > b.skill) - Number(a.skill < b.skill);
const byUse = (a: UsedSkill | OrphanSkill, b: UsedSkill | OrphanSkill): number => b.count - a.count || byName(a, b);

/** Finds the record made under a skill's name, or under an alias that is no skill's own name. */
function createSkillLookup<Row extends { readonly skill: string }>(
  rows: readonly Row[],
  names: ReadonlySet<string>,
): (skill: Skill) => Row | undefined {
  const named = new Map(rows.map((row) => [row.skill, row]));
  return ({ name, qualifiedName, aliases }) =>
    named.get(qualifiedName ?? name) ??
    aliases.flatMap((alias) => (names.has(alias) ? [] : (named.get(alias) ?? [])))[0];
}

function findIdlePlugins(dead: readonly DeadSkill[], used: readonly Skill[]): IdlePlugin[] {
  const busy = new Set([...used, ...dead.filter(({ reason }) => reason === 'too-new')].map(({ owner }) => owner));
  const idle = dead.filter((entry) => entry.scope === 'plugin' && !busy.has(entry.owner) && canRetire(entry));
  return [...new Set(idle.map(({ owner }) => owner))]
    .map((plugin) => {
      const own = idle.filter(({ owner }) => owner === plugin);
      return { plugin, skills: own.length, listingTokens: sumListingTokens(own) };
    })
    .sort((a, b) => b.listingTokens - a.listingTokens);
}

/** Sorts skills by their use. Stale is more than `days` whole days since the last. */
export function classifyUsage(
  skills: readonly Skill[],
  evidence: UsageEvidence,
  days: number,
  now: number,
): ClassifiedSkills {
  const { index, offers, team, recordedAgents, agent } = evidence;
  const observed = mergeObservedPeriods(evidence.observed, team);
  // The counters include failed loads and headless runs, so they are used only for the time before the history.
  const before = evidence.counters.filter(({ lastAt }) => lastAt < (evidence.observed.from ?? 0));
  const earlierUses = groupBy(before, (counter) => index.identify(counter).key);
  const [names, shared] = [new Set<string>(), new Set<string>()];
  for (const { name } of skills) (names.has(name) ? shared : names).add(name);
  const offerLookups = new Map(
    [...groupBy(offers, (offer) => offer.agent)].map(([id, rows]) => [id, createSkillLookup(rows, names)]),
  );
  const findFailure = createSkillLookup(evidence.failures, names);

  const dead: DeadSkill[] = [];
  const used: UsedSkill[] = [];
  const excluded: ExcludedSkill[] = [];
  const unobserved: ListedSkill[] = [];
  const inUse: Skill[] = [];
  for (const skill of skills) {
    const { name, scope, owner, path } = skill;
    const agents = agent === undefined ? skill.agents : [agent];
    const { key, uses } = index.identifyInstalled(skill);
    const unexplained = countUses(index.listUnexplained(skill).flatMap((other) => other.uses));
    const listed = {
      skill: name,
      ...(skill.qualifiedName && { qualifiedName: skill.qualifiedName }),
      scope,
      owner,
      path,
      ...(recordedAgents && { agents: skill.agents }),
      hasNamesake: shared.has(name),
      listingTokens: estimateListingTokens(skill, evidence.maxDescription),
      unexplainedUses: unexplained?.count ?? 0,
    };
    const recorded = team ? mergeTeamUse(countUses(uses), team.installed.get(skill)) : summarizeUses(evidence, uses);
    const lacksHistory = !team && recordedAgents?.every((id) => !agents.includes(id));
    const earlier = countUses(earlierUses.get(key) ?? []);
    const { lastAt: indirectAt, otherReads, ...indirect } = evidence.findIndirectUse(skill);
    const own = indirectAt === null ? earlier : { count: earlier?.count ?? 0, lastAt: indirectAt };
    const sum = recorded ?? (own && team ? mergeTeamUse(own, undefined) : own);
    if (sum || unexplained) inUse.push(skill);
    // By custom a name that starts with `_` is a template.
    if (!sum && name.startsWith('_')) continue;
    if (skill.off || !skill.userInvocable) {
      excluded.push({ ...listed, reason: skill.off ? 'off' : 'not-user-invocable', count: sum?.count ?? 0 });
    } else if (sum) {
      const source = recorded || !earlier ? 'history' : 'counter';
      const lastAt = Math.max(sum.lastAt, indirectAt ?? 0);
      used.push({ ...listed, ...sum, lastAt, ageDays: wholeDaysBetween(lastAt, now), source, indirect });
    } else if (lacksHistory || (observed.from === null && index.used.length === 0)) unobserved.push(listed);
    else {
      const [offer] = agents.flatMap((id) => offerLookups.get(id)?.(skill) ?? []);
      const known = { failure: findFailure(skill), offer, sawListings: agents.some((id) => offerLookups.has(id)) };
      dead.push({ ...listed, ...findDeadReason(skill, { ...known, unexplained, observed, days, now }), otherReads });
    }
  }
  return {
    dead: dead.sort(byName),
    stale: used.filter(({ ageDays }) => ageDays > days).sort((a, b) => a.lastAt - b.lastAt || byName(a, b)),
    active: used.filter(({ ageDays }) => ageDays <= days).sort(byUse),
    orphans: team
      ? [...team.others].map(([skill, use]) => ({ skill, ...use, kind: 'unknown' as const, project: null })).sort(byUse)
      : listOrphans(evidence, skills, dead).sort(byUse),
    excluded: excluded.sort(byName),
    unobserved,
    idlePlugins: findIdlePlugins(dead, inUse),
  };
}
