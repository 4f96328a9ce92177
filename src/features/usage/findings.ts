import { formatCommand, pluralize } from '../../core/base/strings.ts';
import { formatLocalDate } from '../../core/base/time.ts';
import { type Finding, skillCommand } from '../../core/domain/finding.ts';
import { isOwnScope, type Skill } from '../../core/domain/skill.ts';
import { DEAD_ADVICE, describeIndirectUse, formatRetireCommand } from './advice.ts';
import type { DeadSkill, UsageReport, UsedSkill } from './types.ts';

function describeListingCost(listingTokens: number): string[] {
  return listingTokens > 0 ? [`About ${pluralize(listingTokens, 'token')} in every session`] : [];
}

function deadFinding(dead: DeadSkill, retire: string, noUse: string): Finding | null {
  const { skill, reason, detail, path, scope, listingTokens } = dead;
  const common = { skill, path, listingTokens, evidence: [noUse, ...describeListingCost(listingTokens)] };
  if (reason === 'fails-to-load')
    return { ...common, kind: reason, message: `${detail}`, action: formatCommand('lint', path), evidence: [path] };
  // A plugin's skills can only be retired together, so only a plugin that is entirely unused needs a decision.
  if (scope === 'plugin') return null;
  // Managed and synced skills come with the account, and a file that the model reads may be needed.
  if (!isOwnScope(scope) || dead.otherReads > 0) return null;
  if (reason === 'unexplained-uses') return null;
  if (reason === 'too-new') {
    const action = formatCommand('usage', '--all-projects');
    return { ...common, kind: reason, message: 'Look again after more sessions.', action };
  }
  if (reason === 'shadowed') {
    const message = `Claude Code loads ${detail} in its place.`;
    return { ...common, kind: reason, message, action: formatRetireCommand(dead), evidence: [`Hidden: ${path}`] };
  }
  const caution = reason === 'never-offered' ? ' If you want it, look for it in /skills where it should load.' : '';
  const message = `${DEAD_ADVICE[reason].meaning.replace(/^./, (first) => first.toUpperCase())}.${caution}`;
  return { ...common, kind: reason === 'description-dropped' ? reason : 'dead', message, action: retire };
}

function staleFinding(
  { skill, path, count, indirect, lastAt, ageDays, listingTokens }: UsedSkill,
  retire: string,
): Finding {
  const message = `Last used ${pluralize(ageDays, 'day')} ago.`;
  const evidence = [
    `${[`${pluralize(count, 'use')} in all`, ...describeIndirectUse(indirect)].join(', ')}, the last on ${formatLocalDate(lastAt)}`,
    ...describeListingCost(listingTokens),
  ];
  return { kind: 'stale', skill, path, message, action: retire, evidence, listingTokens };
}

/** Skills that are not installed, such as those that come with Claude Code, need no decision and have no finding. */
export function usageFindings(usage: UsageReport, installed: readonly Skill[]): Finding[] {
  const { from, sessions } = usage.observed;
  const where = usage.team ? `on ${pluralize(usage.team.machines, 'machine')}` : `in ${pluralize(sessions, 'session')}`;
  const noUse = `No use ${where}${from === null ? '' : ` since ${formatLocalDate(from)}`}`;
  const enabled = new Set(installed.filter(({ off }) => !off).map(({ path }) => path));
  const retire = ({ skill, qualifiedName, path }: DeadSkill | UsedSkill): string =>
    skillCommand(
      'retire',
      qualifiedName ?? (installed.filter(({ name }) => name === skill).length === 1 ? skill : path),
    );
  const dead = usage.dead.filter(({ path }) => enabled.has(path));
  const stale = usage.stale.filter(
    ({ path, scope, unexplainedUses }) => enabled.has(path) && scope !== 'plugin' && unexplainedUses === 0,
  );
  return [
    ...dead.flatMap((skill) => deadFinding(skill, retire(skill), noUse) ?? []),
    ...stale.map((skill) => staleFinding(skill, retire(skill))),
    ...usage.idlePlugins.map(
      ({ plugin, skills, listingTokens }): Finding => ({
        ...{ kind: 'idle-plugin', identity: plugin, listingTokens },
        message: `${plugin} has ${pluralize(skills, 'skill')}, never invoked.`,
        action: formatCommand('retire', plugin, '--plugin'),
        evidence: [noUse, ...describeListingCost(listingTokens)],
      }),
    ),
  ];
}
