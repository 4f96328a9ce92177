import type { Skill } from '../../core/domain/skill.ts';
import { listSkills } from '../../engine/catalog/catalog.ts';
import { listProjects, observedWindow, tallyInvocations } from '../../engine/store/invocations.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { usageReport } from '../usage/report.ts';
import { listedSkills, type UsageReport } from '../usage/types.ts';
import { type UsedTarget, usedTargets } from './targets.ts';
import type { TeamPart } from './team-sync.ts';

interface Inventory {
  readonly usage: UsageReport;
  /** Messages about files that could not be read. */
  readonly problems: readonly string[];
  readonly installed: readonly Skill[];
  readonly used: readonly UsedTarget[];
  readonly historyFrom: number | null;
}

/** The skills that an audit covers, in every project of the history, and how they were used. */
export async function loadInventory(workspace: Workspace, askTeam?: TeamPart['uses']): Promise<Inventory> {
  const { store, paths } = workspace;
  const history = { tallies: tallyInvocations(store), observed: observedWindow(store) };
  const { report: usage, problems } = await usageReport(workspace, { allProjects: true, history, askTeam });
  const projects = new Set([
    ...listProjects(store).map(({ project }) => project),
    ...listedSkills(usage).flatMap(({ scope, owner }) => (scope === 'project' ? owner : [])),
  ]);
  const { skills: installed } = await listSkills(workspace, [paths.cwd, ...projects]);
  const used = usedTargets(workspace, installed, history.tallies);
  return { usage, problems, installed, used, historyFrom: history.observed.from };
}
