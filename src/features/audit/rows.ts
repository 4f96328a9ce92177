import type { Skill } from '../../core/domain/skill.ts';
import type { ListedSkill, UsageReport } from '../usage/types.ts';
import type { SkillAuditResult } from './audit-skill.ts';
import type { SkillRow, SkillStatus } from './types.ts';

function listStatuses({
  active,
  stale,
  dead,
  excluded,
  unobserved,
}: UsageReport): Map<string, ListedSkill & { status: SkillStatus }> {
  const unused = { 'too-new': 'too new', 'fails-to-load': 'does not load', 'unexplained-uses': 'unknown' } as const;
  const entries: (ListedSkill & { status: SkillStatus })[] = [
    ...active.map((each) => ({ ...each, status: 'active' as const })),
    ...stale.map((each) => ({ ...each, status: 'stale' as const })),
    ...dead.map((each) => ({ ...each, status: unused[each.reason as keyof typeof unused] ?? 'dead' })),
    ...excluded.map((each) => ({
      ...each,
      status: each.reason === 'off' ? ('off' as const) : ('background' as const),
    })),
    ...unobserved.map((each) => ({ ...each, status: 'unknown' as const })),
  ];
  return new Map(entries.map((entry) => [entry.path, entry]));
}

/** One row for every installed skill, and for every other that ran in the period. The most used come first. */
export function listSkillRows(
  installed: readonly Skill[],
  usage: UsageReport,
  results: readonly SkillAuditResult[],
): SkillRow[] {
  const statuses = listStatuses(usage);
  const byPath = new Map(results.map((result) => [result.path, result]));
  const rows = installed.map(({ name, path, scope, owner }): SkillRow => {
    const { status = 'unknown', listingTokens = 0 } = statuses.get(path) ?? {};
    return {
      name,
      path,
      project: scope === 'project' ? owner : null,
      status,
      listingTokens,
      audited: byPath.get(path) ?? null,
    };
  });
  const others = results
    .filter(({ path, activity }) => path === null && activity.inPeriod > 0)
    .map((audited): SkillRow => {
      const { name, project, kind } = audited.target;
      const status = kind === 'built-in' ? 'built in' : 'not installed';
      return { name, path: null, project: kind === 'project' ? project : null, status, listingTokens: 0, audited };
    });
  const uses = ({ audited }: SkillRow): number => audited?.activity.inPeriod ?? 0;
  return [...rows, ...others].sort((a, b) => uses(b) - uses(a) || a.name.localeCompare(b.name, 'en'));
}
