import type { Skill } from '../../core/domain/skill.ts';
import { listSkills } from '../../engine/catalog/catalog.ts';
import { countInvocationsBySkill, listProjects, loadHistorySpan } from '../../engine/store/invocations.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { buildUsageReport } from '../usage/report.ts';
import { allListedSkills, type UsageReport } from '../usage/types.ts';
import { listUsedTargets, type UsedTarget } from './targets.ts';
import type { AuditTeamSync } from './team-sync.ts';

export interface Inventory {
  readonly usage: UsageReport;
  /** Messages about files that could not be read. */
  readonly problems: readonly string[];
  readonly installed: readonly Skill[];
  readonly used: readonly UsedTarget[];
  readonly historyFrom: number | null;
}

/** The skills that an audit covers, in every project of the history, and how they were used. */
export async function loadInventory(workspace: Workspace, askTeam?: AuditTeamSync['uses']): Promise<Inventory> {
  const { store, paths } = workspace;
  const history = { tallies: countInvocationsBySkill(store), observed: loadHistorySpan(store) };
  const { report: usage, problems } = await buildUsageReport(workspace, { allProjects: true, history, askTeam });
  const projects = new Set([
    ...listProjects(store).map(({ project }) => project),
    ...allListedSkills(usage).flatMap(({ scope, owner }) => (scope === 'project' ? owner : [])),
  ]);
  const { skills: installed } = await listSkills(workspace, [paths.cwd, ...projects]);
  const used = listUsedTargets(workspace, installed, history.tallies);
  return { usage, problems, installed, used, historyFrom: history.observed.from };
}
