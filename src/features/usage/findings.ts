import { formatCommand, pluralize } from '../../core/base/strings.ts';
import { formatLocalDate, wholeDaysBetween } from '../../core/base/time.ts';
import { type Finding, skillCommand } from '../../core/domain/finding.ts';
import { isOwnScope, type Skill } from '../../core/domain/skill.ts';
import type { SkillIndex } from '../../engine/catalog/identity/types.ts';
import { DEAD_ADVICE, describeIndirectUse } from './advice.ts';
import { canRetire, type DeadSkill, type ListedSkill, type UsageReport, type UsedSkill } from './types.ts';

function describeListingCost(listingTokens: number): string[] {
  return listingTokens > 0 ? [`About ${pluralize(listingTokens, 'token')} in every session`] : [];
}

/** The shortest argument with which `retire` finds this one copy from any folder. */
export function nameForRetire(index: SkillIndex, skill: Skill, hasNamesake: boolean): string {
  return skill.qualifiedName ?? (hasNamesake || index.countCopies(skill) > 1 ? skill.path : skill.name);
}

function offerRetiring(entry: ListedSkill, target: string): Pick<Finding, 'action' | 'retire'> {
  // One skill that cannot be retired would stop a command that retires several.
  if (!canRetire(entry)) return { action: formatCommand('usage', '--all-projects') };
  return { action: skillCommand('retire', target), retire: { target, isPlugin: false } };
}

function deadFinding(dead: DeadSkill, target: string, noUse: string): Finding | null {
  const { skill, reason, detail, path, scope, listingTokens } = dead;
  const common = { skill, path, listingTokens, evidence: [noUse, ...describeListingCost(listingTokens)] };
  const explain = formatCommand('usage', '--all-projects');
  // What lint can see, lint reports. This is a failure that only the history shows.
  if (reason === 'fails-to-load')
    return { ...common, kind: reason, message: `${detail}`, action: explain, evidence: [path] };
  // A plugin's skills can only be retired together, so only a plugin that is entirely unused needs a decision.
  if (scope === 'plugin') return null;
  // Managed and synced skills come with the account, and a file that the model reads may be needed.
  if (!isOwnScope(scope) || dead.otherReads > 0) return null;
  if (reason === 'unexplained-uses') return null;
  if (reason === 'too-new')
    return { ...common, kind: reason, message: 'Look again after more sessions.', action: explain };
  if (reason === 'shadowed') {
    const message = `Claude Code loads ${detail} in its place.`;
    return { ...common, kind: reason, message, ...offerRetiring(dead, target), evidence: [`Hidden: ${path}`] };
  }
  const caution = reason === 'never-offered' ? ' If you want it, look for it in /skills where it should load.' : '';
  const message = `${DEAD_ADVICE[reason].meaning.replace(/^./, (first) => first.toUpperCase())}.${caution}`;
  // It never had its chance, so it is no candidate for retiring.
  if (reason === 'description-dropped') return { ...common, kind: reason, message, action: explain };
  return { ...common, kind: 'dead', message, ...offerRetiring(dead, target) };
}

function staleFinding(stale: UsedSkill, target: string): Finding {
  const { skill, path, count, indirect, lastAt, ageDays, listingTokens } = stale;
  const message = `Last used ${pluralize(ageDays, 'day')} ago.`;
  const evidence = [
    `${[`${pluralize(count, 'use')} in all`, ...describeIndirectUse(indirect)].join(', ')}, the last on ${formatLocalDate(lastAt)}`,
    ...describeListingCost(listingTokens),
  ];
  return { kind: 'stale', skill, path, message, ...offerRetiring(stale, target), evidence, listingTokens };
}

/** Skills that are not installed, such as those that come with Claude Code, need no decision and have no finding. */
export function usageFindings(usage: UsageReport, index: SkillIndex): Finding[] {
  const { from, to, sessions } = usage.observed;
  const where = usage.team ? `on ${pluralize(usage.team.machines, 'machine')}` : `in ${pluralize(sessions, 'session')}`;
  const noUse = `No use ${where}${from === null ? '' : ` since ${formatLocalDate(from)}`}`;
  const enabled = new Map(index.installed.filter(({ off }) => !off).map((skill) => [skill.path, skill]));
  const retire = ({ path, hasNamesake }: DeadSkill | UsedSkill): string =>
    nameForRetire(index, enabled.get(path) as Skill, hasNamesake);
  const dead = usage.dead.filter(({ path }) => enabled.has(path));
  // Time in which nothing at all was recorded says nothing about a skill.
  const stale = usage.stale.filter(
    ({ path, scope, unexplainedUses, lastAt }) =>
      enabled.has(path) &&
      isOwnScope(scope) &&
      unexplainedUses === 0 &&
      wholeDaysBetween(lastAt, to ?? usage.generatedAt) > usage.days,
  );
  return [
    ...dead.flatMap((skill) => deadFinding(skill, retire(skill), noUse) ?? []),
    ...stale.map((skill) => staleFinding(skill, retire(skill))),
    ...usage.idlePlugins.map(
      ({ plugin, skills, listingTokens }): Finding => ({
        ...{ kind: 'idle-plugin', identity: plugin, listingTokens },
        message: `${plugin} has ${pluralize(skills, 'skill')}, never invoked.`,
        action: formatCommand('retire', plugin, '--plugin'),
        retire: { target: plugin, isPlugin: true },
        evidence: [noUse, ...describeListingCost(listingTokens)],
      }),
    ),
  ];
}
