import { DEFAULT_LISTING_BUDGET } from '../../agents/claude/skills/listing-budget.ts';
import { wholeDaysBetween } from '../../core/base/time.ts';
import type { HistorySpan, InvocationCount, ListingCount, LoadFailure } from '../../core/domain/invocation.ts';
import { isListed, type Skill } from '../../core/domain/skill.ts';
import type { TeamUse, TeamUses } from '../../core/domain/team.ts';
import { matchInstalledSkill } from '../../engine/catalog/match-installed-skill.ts';
import { findDeadReason } from './dead-reason.ts';
import {
  type ClassifiedSkills,
  type DeadSkill,
  type ExcludedSkill,
  type IdlePlugin,
  type ListedSkill,
  type OrphanSkill,
  sumListingTokens,
  type UsedSkill,
} from './types.ts';

export interface UsageEvidence {
  readonly tallies: readonly InvocationCount[];
  /** Uses known to be of copies that are not listed, whatever their names. */
  readonly elsewhere: readonly InvocationCount[];
  readonly observed: HistorySpan;
  readonly offers: readonly ListingCount[];
  readonly failures: readonly LoadFailure[];
  /** Claude Code's own lifetime counts. */
  readonly counters: readonly InvocationCount[];
  readonly team?: TeamUses;
}

type UseTotal = Pick<InvocationCount, 'count' | 'lastAt'>;

function addUses<Key>(sums: Map<Key, UseTotal>, key: Key, { count, lastAt }: UseTotal): void {
  const sum = sums.get(key) ?? { count: 0, lastAt };
  sums.set(key, { count: sum.count + count, lastAt: Math.max(sum.lastAt, lastAt) });
}

function sumUses(
  skills: readonly Skill[],
  tallies: readonly InvocationCount[],
): [Map<Skill, UseTotal>, InvocationCount[]] {
  const sums = new Map<Skill, UseTotal>();
  const unmatched: InvocationCount[] = [];
  for (const tally of tallies) {
    const skill = matchInstalledSkill(skills, tally);
    if (skill) addUses(sums, skill, tally);
    else unmatched.push(tally);
  }
  return [sums, unmatched];
}

function sumOrphans(tallies: readonly InvocationCount[]): OrphanSkill[] {
  const sums = new Map<string, UseTotal>();
  for (const tally of tallies) addUses(sums, tally.skill, tally);
  return [...sums].map(([skill, sum]) => ({ skill, ...sum })).sort(byUse);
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
const byUse = (a: OrphanSkill, b: OrphanSkill): number => b.count - a.count || byName(a, b);

/** Finds the record made under a skill's name, or under an alias that is no skill's own name. */
function createSkillLookup<Row extends { readonly skill: string }>(
  rows: readonly Row[],
  names: ReadonlySet<string>,
): (skill: Skill) => Row | undefined {
  const named = new Map(rows.map((row) => [row.skill, row]));
  return ({ name, aliases }) =>
    named.get(name) ?? aliases.flatMap((alias) => (names.has(alias) ? [] : (named.get(alias) ?? [])))[0];
}

function findIdlePlugins(dead: readonly DeadSkill[], used: readonly Skill[]): IdlePlugin[] {
  const busy = new Set([...used, ...dead.filter(({ reason }) => reason === 'too-new')].map(({ owner }) => owner));
  const idle = dead.filter(({ scope, owner }) => scope === 'plugin' && !busy.has(owner));
  return [...new Set(idle.map(({ owner }) => owner))]
    .map((plugin) => {
      const own = idle.filter(({ owner }) => owner === plugin);
      return { plugin, skills: own.length, listingTokens: sumListingTokens(own) };
    })
    .sort((a, b) => b.listingTokens - a.listingTokens);
}

/** The usual rule of thumb. Counting bytes, not letters, allows for scripts that take more tokens. */
const BYTES_PER_TOKEN = 4;

/** An estimate of what a skill's line in the listing adds to a session. One that is not listed costs nothing. */
function estimateListingTokens(skill: Skill): number {
  if (!isListed(skill)) return 0;
  const description = skill.nameOnly ? '' : `: ${skill.description.slice(0, DEFAULT_LISTING_BUDGET.description)}`;
  return Math.ceil(Buffer.byteLength(`- ${skill.name}${description}\n`) / BYTES_PER_TOKEN);
}

/** Sorts skills by their use. Stale is more than `days` whole days since the last. */
export function classifyUsage(
  skills: readonly Skill[],
  evidence: UsageEvidence,
  days: number,
  now: number,
): ClassifiedSkills {
  const { tallies, offers, team } = evidence;
  const observed = mergeObservedPeriods(evidence.observed, team);
  const [uses, unmatched] = sumUses(skills, tallies);
  // The counters include failed loads and headless runs, so they are used only for the time before the history.
  const before = evidence.counters.filter(({ lastAt }) => lastAt < (evidence.observed.from ?? 0));
  const [earlierUses] = sumUses(skills, before);
  const [names, shared] = [new Set<string>(), new Set<string>()];
  for (const { name } of skills) (names.has(name) ? shared : names).add(name);
  const findOffer = createSkillLookup(offers, names);
  const findFailure = createSkillLookup(evidence.failures, names);

  const dead: DeadSkill[] = [];
  const used: UsedSkill[] = [];
  const excluded: ExcludedSkill[] = [];
  const unobserved: ListedSkill[] = [];
  for (const skill of skills) {
    const { name, scope, owner, path } = skill;
    const listed = {
      skill: name,
      scope,
      owner,
      path,
      hasNamesake: shared.has(name),
      listingTokens: estimateListingTokens(skill),
    };
    const recorded = team ? mergeTeamUse(uses.get(skill), team.installed.get(skill)) : uses.get(skill);
    const earlier = earlierUses.get(skill);
    const sum = recorded ?? (earlier && team ? mergeTeamUse(earlier, undefined) : earlier);
    // By custom a name that starts with `_` is a template.
    if (!sum && name.startsWith('_')) continue;
    if (skill.off || !skill.userInvocable) {
      excluded.push({ ...listed, reason: skill.off ? 'off' : 'not-user-invocable', count: sum?.count ?? 0 });
    } else if (sum) {
      const source = recorded ? 'history' : 'counter';
      used.push({ ...listed, ...sum, ageDays: wholeDaysBetween(sum.lastAt, now), source });
    } else if (observed.from === null && tallies.length === 0) unobserved.push(listed);
    else {
      const known = { failure: findFailure(skill), offer: findOffer(skill), sawListings: offers.length > 0 };
      dead.push({ ...listed, ...findDeadReason(skill, { ...known, observed, days, now }) });
    }
  }
  return {
    dead: dead.sort(byName),
    stale: used.filter(({ ageDays }) => ageDays > days).sort((a, b) => a.lastAt - b.lastAt || byName(a, b)),
    active: used.filter(({ ageDays }) => ageDays <= days).sort(byUse),
    orphans: team
      ? [...team.others].map(([skill, use]) => ({ skill, ...use })).sort(byUse)
      : sumOrphans([...unmatched, ...evidence.elsewhere]),
    excluded: excluded.sort(byName),
    unobserved,
    idlePlugins: findIdlePlugins(dead, [...uses.keys(), ...earlierUses.keys(), ...(team?.installed.keys() ?? [])]),
  };
}
