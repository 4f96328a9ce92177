import { pluralize } from '../../core/base/strings.ts';
import { describeUserError, UserError } from '../../core/base/user-error.ts';
import type { BattleSummary } from '../../core/domain/battle.ts';
import { isBattleRunnable, startsUnattended } from '../../core/domain/escalation.ts';
import type { StopReason } from '../../core/domain/trial.ts';
import { listBattles } from '../../engine/store/battles.ts';
import type { Store } from '../../engine/store/store.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { requireBattle } from '../battle/battles.ts';
import { findDeclineBattle, updateDeclineBattle } from '../battle/decline/queue.ts';
import { refreshDeclineBattle } from '../battle/decline/refresh.ts';
import { planBattle } from '../battle/plan.ts';
import { runBattle } from '../battle/run.ts';
import type { SkillAuditResult } from './audit-skill.ts';
import type { AuditSpending } from './spending.ts';

const MAX_BATTLES = 8;

/** Queues, keeps or withdraws the skill's battle. It spends nothing. */
export async function attachDeclineBattle(workspace: Workspace, result: SkillAuditResult): Promise<SkillAuditResult> {
  const { target, assessment } = result;
  if (assessment === null) return result;
  try {
    const battle = await updateDeclineBattle(workspace, target, assessment);
    return { ...result, assessment: { ...assessment, battle } };
  } catch (error) {
    return { ...result, queueError: describeUserError(error) };
  }
}

/** Returns why the battle stopped early or could not start, or null. */
async function runQueuedBattle(workspace: Workspace, id: string, spending: AuditSpending): Promise<StopReason | null> {
  const battle = await refreshDeclineBattle(workspace, requireBattle(workspace.store, id));
  if (!isBattleRunnable(battle)) return null;
  const { obstacle, payer, judge, toRun, toJudge } = await planBattle(workspace, battle, spending);
  if (obstacle !== null) return { kind: 'unavailable', message: obstacle };
  if (payer) spending.announce(`Battle ${id}: ${pluralize(toRun.calls, 'trial')}`, payer, toRun.usd);
  if (judge?.payer)
    spending.announce(`Battle ${id}: ${pluralize(toJudge.calls, 'call')} to ${judge.name}`, judge.payer, toJudge.usd);
  return (await runBattle(workspace, battle, spending)).stop;
}

/** Runs the battles that `battle.auto` allows while there is money: confirmed declines first, then by use. */
export async function runDueBattles(
  workspace: Workspace,
  results: readonly SkillAuditResult[],
  spending: AuditSpending,
): Promise<SkillAuditResult[]> {
  const isConfirmed = ({ assessment }: SkillAuditResult): number => Number(assessment?.alarm === 'confirmed');
  const updated = new Map<SkillAuditResult, SkillAuditResult>();
  for (const result of results.toSorted((a, b) => isConfirmed(b) - isConfirmed(a))) {
    const { assessment } = result;
    if (!assessment?.battle || !startsUnattended(workspace.config.battle.auto, assessment.battle)) continue;
    if (spending.budget.leftUsd() === 0) break;
    const stop = await runQueuedBattle(workspace, assessment.battle.id, spending).catch(
      (error): StopReason => ({ kind: 'unavailable', message: describeUserError(error) }),
    );
    if (stop?.kind === 'interrupted')
      throw new UserError('The audit was interrupted.', 'Run it again: results that were paid for are saved.');
    const standing = findDeclineBattle(workspace, assessment);
    const battle = standing && { ...standing, obstacle: stop?.message ?? standing.obstacle };
    updated.set(result, { ...result, assessment: { ...assessment, battle } });
  }
  return results.map((result) => updated.get(result) ?? result);
}

/** Steady skills often get a battle queued by chance, so a queued battle is shown only for a confirmed decline. */
export function listBattlesToShow(store: Store, results: readonly SkillAuditResult[]): BattleSummary[] {
  const confirmed = new Set(
    results.flatMap(({ assessment }) => (assessment?.battle?.cause === 'confirmed' ? assessment.battle.id : [])),
  );
  const battles = listBattles(store).filter(({ status }) => status !== 'withdrawn');
  const ran = battles.filter(({ ranAt }) => ranAt !== null).sort((a, b) => (b.ranAt ?? 0) - (a.ranAt ?? 0));
  const waiting = battles.filter(({ id, ranAt }) => ranAt === null && confirmed.has(id));
  return [...ran.slice(0, MAX_BATTLES), ...waiting.slice(0, MAX_BATTLES / 2)];
}
