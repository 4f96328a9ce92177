import type { Period } from '../../core/base/time.ts';
import { isWithin } from '../../core/system/paths.ts';
import { lastFinishedAudit } from '../../engine/store/audits.ts';
import { deleteDismissals, listDismissals, loadOpenFindings, type StoredFinding } from '../../engine/store/findings.ts';
import { loadHistorySpan } from '../../engine/store/invocations.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { auditSkill, type SkillAuditResult } from './audit-skill.ts';
import { startSkillChecks } from './background/start-checks.ts';
import { attachDeclineBattle, listBattlesToShow, runDueBattles } from './battles.ts';
import { collectFindings } from './collect-findings.ts';
import { compareFindings } from './compare-findings.ts';
import { groupFindings } from './group-findings.ts';
import { loadInventory } from './inventory.ts';
import { chooseAuditPeriods } from './periods.ts';
import { listProblemProgress } from './progress.ts';
import { createFindingKeyer, rankFindings } from './rank-findings.ts';
import { listSkillRows } from './rows.ts';
import { takeAuditSecondLooks } from './second-looks.ts';
import { type AuditSpendingOptions, openAuditSpending } from './spending.ts';
import { sortByJudgingPriority } from './targets.ts';
import { createAuditTeamSync } from './team-sync.ts';
import type { Audit } from './types.ts';
import { markTooNew } from './unused-skills.ts';

export interface BuildAuditOptions extends AuditSpendingOptions, Period {
  /** Run only if no audit has finished since the last scheduled time, and none is running. Nobody is watching such a run. */
  readonly due?: boolean;
  /** False leaves every Assessment Log alone. */
  readonly log?: boolean;
  /** Messages about files that the import could not read. */
  readonly problems?: readonly string[];
  readonly madeUp?: boolean;
  /** Use the whole team's usage, and add the team's pass rates. */
  readonly team?: boolean;
}

/** Usage, lint and an assessment of every used skill, over every project in the history. */
export async function buildAudit(workspace: Workspace, options: BuildAuditOptions): Promise<Audit> {
  const { store, paths, config } = workspace;
  const at = workspace.now();
  const team = createAuditTeamSync(workspace, options.team ?? false);
  const { usage, problems, index, used, denied } = await loadInventory(workspace, team.uses);
  const { installed } = index;
  const waitForChecks = startSkillChecks(workspace, index);
  const spending = await openAuditSpending(workspace, options);
  await takeAuditSecondLooks(workspace, used, spending);
  const previousAt = lastFinishedAudit(store)?.startedAt ?? null;
  const periods = chooseAuditPeriods(
    loadHistorySpan(store),
    { since: options.since, until: options.until },
    previousAt,
    at,
  );
  const assessed: SkillAuditResult[] = [];
  for (const target of spending.budget.leftUsd() > 0 ? sortByJudgingPriority(workspace, used) : used) {
    const assessOptions = { ...spending.judgeOptions(target), log: options.log, unattended: options.due === true };
    const result = await auditSkill(workspace, target, periods, assessOptions);
    assessed.push(await attachDeclineBattle(workspace, result));
  }
  assessed.sort((a, b) => b.activity.recent - a.activity.recent || b.activity.total - a.activity.total);
  const results = await runDueBattles(workspace, assessed, spending);

  const usesByPath = new Map(results.map(({ path, activity }) => [path, activity.recent]));
  const recentUses = (file: string): number => usesByPath.get(file) ?? 0;

  const judged = markTooNew(workspace, usage, installed);
  const unread = [...(options.problems ?? []), ...problems];
  const found = collectFindings(workspace, {
    index,
    usage: judged,
    results,
    ...(await waitForChecks()),
    recentUses,
    problems: unread,
    denied,
  });
  const keyOf = createFindingKeyer(index);
  const ranked = rankFindings(found, { installed, recentUses, keyOf });
  const isUnchecked = ({ key, path }: StoredFinding): boolean =>
    denied.some((project) => path && isWithin(project, path)) && !ranked.some((finding) => finding.key === key);
  const open = [...loadOpenFindings(store).values()];
  const unchecked = open.filter(isUnchecked);
  const earlier = {
    open: new Map(open.filter((each) => !isUnchecked(each)).map((each) => [each.key, each])),
    dismissals: listDismissals(store).filter((each) => !isUnchecked(each)),
  };
  const { lapsed, ...compared } = compareFindings(ranked, earlier, at);
  deleteDismissals(store, lapsed);
  return {
    ...{ ...compared, unchecked, at, previousAt, usage, periods, home: paths.home, madeUp: options.madeUp ?? false },
    team: await team.finish(installed),
    decisions: groupFindings(compared.findings),
    progress: listProblemProgress(results, earlier.open, keyOf, periods.news),
    rows: listSkillRows(installed, judged, results),
    skills: results,
    battles: listBattlesToShow(store, results),
    spending: {
      spentUsd: spending.budget.spentUsd(),
      leftUsd: spending.budget.leftUsd(),
      weeklyUsd: config.budget.weeklyUsd,
      payers: spending.budget.spentUsd() > 0 ? [...spending.payers] : [],
    },
  };
}
