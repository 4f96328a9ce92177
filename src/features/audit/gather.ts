import type { BattleSummary } from '../../core/domain/battle.ts';
import { lastFinishedAudit, openFindings } from '../../engine/store/audits.ts';
import { listBattles } from '../../engine/store/battles.ts';
import type { Store } from '../../engine/store/store.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { periodsFor } from './activity.ts';
import { runDueBattles, withBattle } from './battles.ts';
import { groupFindings } from './decision.ts';
import { type Examination, examine } from './examine.ts';
import { collectFindings } from './findings.ts';
import { loadInventory } from './inventory.ts';
import { openPurse, type SpendingOptions } from './purse.ts';
import { rankFindings } from './rank-findings.ts';
import { inSpendingOrder } from './targets.ts';
import { teamPart } from './team.ts';
import type { Audit } from './types.ts';

const MAX_BATTLES = 8;

export interface GatherOptions extends SpendingOptions {
  /** False leaves every Assessment Log alone. */
  readonly log?: boolean;
  /** Sentences on what could not be read while catching up. */
  readonly problems?: readonly string[];
  readonly madeUp?: boolean;
  /** Go by everyone's use, and give the team's pass rates. */
  readonly team?: boolean;
}

/** Chance queues a battle for many a steady skill, so of those that have not run only a confirmed decline's is shown. */
function battlesToShow(store: Store, examinations: readonly Examination[]): BattleSummary[] {
  const confirmed = new Set(
    examinations.flatMap(({ assessment }) => (assessment?.battle?.cause === 'confirmed' ? assessment.battle.id : [])),
  );
  const battles = listBattles(store).filter(({ status }) => status !== 'withdrawn');
  return [
    ...battles
      .filter(({ ranAt }) => ranAt !== null)
      .sort((a, b) => (b.ranAt ?? 0) - (a.ranAt ?? 0))
      .slice(0, MAX_BATTLES),
    ...battles.filter(({ id, ranAt }) => ranAt === null && confirmed.has(id)).slice(0, MAX_BATTLES / 2),
  ];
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
    const examination = await examine(workspace, target, periods, { ...purse.judging(target), log: options.log });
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
