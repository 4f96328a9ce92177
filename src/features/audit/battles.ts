import { UserError } from '../../core/base/user-error.ts';
import { counted } from '../../core/base/strings.ts';
import type { BattleSummary } from '../../core/domain/battle.ts';
import { canRun, startsUnattended } from '../../core/domain/escalation.ts';
import type { Stop } from '../../core/domain/trial.ts';
import { listBattles } from '../../engine/store/battles.ts';
import type { Store } from '../../engine/store/store.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { requireBattle } from '../battle/battles.ts';
import { escalate, standingBattle } from '../battle/decline/queue.ts';
import { readyBattle } from '../battle/decline/refresh.ts';
import { planBattle } from '../battle/plan.ts';
import { runBattle } from '../battle/run.ts';
import type { Examination } from './audit-skill.ts';
import type { Purse } from './spending.ts';

const MAX_BATTLES = 8;

function describeUserError(error: unknown): string {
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
    return { ...examination, queueError: describeUserError(error) };
  }
}

/** Returns why the battle stopped early or could not start, or null. */
async function runQueuedBattle(workspace: Workspace, id: string, purse: Purse): Promise<Stop | null> {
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
  const updated = new Map<Examination, Examination>();
  for (const examination of examinations.toSorted((a, b) => isConfirmed(b) - isConfirmed(a))) {
    const { assessment } = examination;
    if (!assessment?.battle || !startsUnattended(workspace.config.battle.auto, assessment.battle)) continue;
    if (purse.budget.leftUsd() === 0) break;
    const stop = await runQueuedBattle(workspace, assessment.battle.id, purse).catch(
      (error): Stop => ({ kind: 'unavailable', message: describeUserError(error) }),
    );
    if (stop?.kind === 'interrupted')
      throw new UserError('The audit was interrupted.', 'Run it again: results that were paid for are saved.');
    const standing = standingBattle(workspace, assessment);
    const battle = standing && { ...standing, obstacle: stop?.message ?? standing.obstacle };
    updated.set(examination, { ...examination, assessment: { ...assessment, battle } });
  }
  return examinations.map((examination) => updated.get(examination) ?? examination);
}

/** Steady skills often get a battle queued by chance, so a queued battle is shown only for a confirmed decline. */
export function battlesToShow(store: Store, examinations: readonly Examination[]): BattleSummary[] {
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
