import { UserError } from '../../core/base/user-error.ts';
import { counted } from '../../core/base/wording.ts';
import { canRun, startsUnattended } from '../../core/domain/escalation.ts';
import type { Stop } from '../../core/domain/trial.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { requireBattle } from '../battle/battles.ts';
import { escalate, standingBattle } from '../battle/decline/escalate.ts';
import { readyBattle } from '../battle/decline/ready.ts';
import { planBattle } from '../battle/plan.ts';
import { runBattle } from '../battle/run.ts';
import type { Examination } from './examine.ts';
import type { Purse } from './purse.ts';

function obstacleIn(error: unknown): string {
  if (!(error instanceof UserError)) throw error;
  return `${error.message} ${error.hint}`;
}

/** Queues, keeps or withdraws the skill's battle. It spends nothing. */
export async function withBattle(workspace: Workspace, examination: Examination): Promise<Examination> {
  const { target, assessment } = examination;
  if (assessment === null) return examination;
  try {
    return { ...examination, assessment: { ...assessment, battle: await escalate(workspace, target, assessment) } };
  } catch (error) {
    return { ...examination, unqueued: obstacleIn(error) };
  }
}

/** Gives the stop that it came to, or why it could not start. */
async function fight(workspace: Workspace, id: string, purse: Purse): Promise<Stop | null> {
  const battle = await readyBattle(workspace, requireBattle(workspace.store, id));
  if (!canRun(battle)) return null;
  const { obstacle, payer, judge, toRun, toJudge } = await planBattle(workspace, battle, purse);
  if (obstacle !== null) return { kind: 'unavailable', message: obstacle };
  if (payer) purse.announce(`Battle ${id}: ${counted(toRun.calls, 'trial')}`, payer, toRun.usd);
  if (judge?.payer)
    purse.announce(`Battle ${id}: ${counted(toJudge.calls, 'call')} to ${judge.name}`, judge.payer, toJudge.usd);
  return (await runBattle(workspace, battle, purse)).stop;
}

/** Runs the battles that `battle.auto` allows while there is money: confirmed declines first, then by use. */
export async function runDueBattles(
  workspace: Workspace,
  examinations: readonly Examination[],
  purse: Purse,
): Promise<Examination[]> {
  const isConfirmed = ({ assessment }: Examination): number => Number(assessment?.alarm === 'confirmed');
  const fought = new Map<Examination, Examination>();
  for (const examination of examinations.toSorted((a, b) => isConfirmed(b) - isConfirmed(a))) {
    const { assessment } = examination;
    if (!assessment?.battle || !startsUnattended(workspace.config.battle.auto, assessment.battle)) continue;
    if (purse.budget.leftUsd() === 0) break;
    const stop = await fight(workspace, assessment.battle.id, purse).catch(
      (error): Stop => ({ kind: 'unavailable', message: obstacleIn(error) }),
    );
    if (stop?.kind === 'interrupted')
      throw new UserError('The audit was interrupted.', 'Run it again: what was paid for is kept.');
    const standing = standingBattle(workspace, assessment);
    const battle = standing && { ...standing, obstacle: stop?.message ?? standing.obstacle };
    fought.set(examination, { ...examination, assessment: { ...assessment, battle } });
  }
  return examinations.map((examination) => fought.get(examination) ?? examination);
}
