import { listDeniedProjects, withoutDeniedSkills } from '../../engine/catalog/identity/denied-projects.ts';
import { loadSkillIndex } from '../../engine/catalog/identity/load-skill-index.ts';
import type { SkillIndex } from '../../engine/catalog/identity/types.ts';

import type { Workspace } from '../../engine/store/workspace.ts';
import { buildUsageReport } from '../usage/report.ts';
import type { UsageReport } from '../usage/types.ts';
import { listUsedTargets, type UsedTarget } from './targets.ts';
import type { AuditTeamSync } from './team-sync.ts';

export interface Inventory {
  readonly usage: UsageReport;
  /** Messages about files that could not be read. */
  readonly problems: readonly string[];
  readonly index: SkillIndex;
  readonly used: readonly UsedTarget[];
  /** The projects that may not be read. Their skills are in no other list. */
  readonly denied: readonly string[];
}

/** The skills that an audit covers, in every project of the history, and how they were used. */
export async function loadInventory(workspace: Workspace, askTeam?: AuditTeamSync['uses']): Promise<Inventory> {
  const whole = await loadSkillIndex(workspace);
  const index = withoutDeniedSkills(whole);
  const { report: usage, problems } = await buildUsageReport(workspace, { index, askTeam });
  return { usage, problems, index, used: listUsedTargets(workspace, index), denied: listDeniedProjects(whole) };
}
