import { lastFinishedAudit, openFindings } from '../../engine/store/audits.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { periodsFor } from './activity.ts';
import { battlesToShow, runDueBattles, withBattle } from './battles.ts';
import { groupFindings } from './group-findings.ts';
import { type Examination, examine } from './audit-skill.ts';
import { collectFindings } from './collect-findings.ts';
import { loadInventory } from './inventory.ts';
import { openPurse, type SpendingOptions } from './spending.ts';
import { rankFindings } from './rank-findings.ts';
import { inSpendingOrder } from './targets.ts';
import { teamPart } from './team-sync.ts';
import type { Audit } from './types.ts';

export interface GatherOptions extends SpendingOptions {
  /** False leaves every Assessment Log alone. */
  readonly log?: boolean;
  /** Messages about files that the import could not read. */
  readonly problems?: readonly string[];
  readonly madeUp?: boolean;
  /** Use the whole team's usage, and add the team's pass rates. */
  readonly team?: boolean;
}

/** Usage, lint and an assessment of every used skill, over every project in the history. */
export async function gatherAudit(workspace: Workspace, options: GatherOptions): Promise<Audit> {
  const { store, paths, config } = workspace;
  const at = workspace.now();
  const team = teamPart(workspace, options.team ?? false);
  const { usage, problems, installed, used, historyFrom } = await loadInventory(workspace, team.uses);
  const purse = await openPurse(workspace, options);
  const periods = periodsFor(historyFrom, at);
  const assessed: Examination[] = [];
  for (const target of purse.budget.leftUsd() > 0 ? inSpendingOrder(workspace, used) : used) {
    const examination = await examine(workspace, target, periods, { ...purse.judgeOptions(target), log: options.log });
    assessed.push(await withBattle(workspace, examination));
  }
  assessed.sort((a, b) => b.activity.recent - a.activity.recent || b.activity.total - a.activity.total);
  const examinations = await runDueBattles(workspace, assessed, purse);

  const usesByPath = new Map(examinations.map(({ path, activity }) => [path, activity.recent]));
  const recentUses = (file: string): number => usesByPath.get(file) ?? 0;
  const sources = { installed, usage, examinations, recentUses, problems: [...(options.problems ?? []), ...problems] };
  const open = openFindings(store);
  const findings = rankFindings(await collectFindings(workspace, sources), { installed, recentUses, open, now: at });
  return {
    ...{ at, usage, periods, findings, home: paths.home, madeUp: options.madeUp ?? false },
    team: await team.finish(installed),
    previousAt: lastFinishedAudit(store)?.startedAt ?? null,
    decisions: groupFindings(findings),
    resolved: open.size - findings.filter(({ isNew }) => !isNew).length,
    skills: examinations,
    battles: battlesToShow(store, examinations),
    spending: {
      spentUsd: purse.budget.spentUsd(),
      leftUsd: purse.budget.leftUsd(),
      weeklyUsd: config.budget.weeklyUsd,
      payers: purse.budget.spentUsd() > 0 ? [...purse.payers] : [],
    },
  };
}
