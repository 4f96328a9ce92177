import type { Assessment } from '../../core/domain/assessment.ts';
import type { DeclineBattle } from '../../core/domain/decline-battle.ts';
import { isBattleRunnable } from '../../core/domain/escalation.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { requireBattle } from '../../features/battle/battles.ts';
import { findDeclineBattle } from '../../features/battle/decline/queue.ts';
import { refreshDeclineBattle } from '../../features/battle/decline/refresh.ts';
import type { BattleDeps } from '../../features/battle/plan.ts';
import { canAsk, confirm } from '../terminal/ask.ts';
import { warn } from '../terminal/output.ts';

interface BattleOfferOptions extends BattleDeps {
  /** --battle */
  readonly battle?: boolean;
  readonly json?: boolean;
}

/** Runs the assessment's battle for --battle, or offers to at a terminal. Returns the battle's latest state. */
export async function offerDeclineBattle(
  workspace: Workspace,
  assessment: Assessment,
  options: BattleOfferOptions,
): Promise<DeclineBattle | null> {
  const { battle } = assessment;
  const { judge, budget, json } = options;
  if (battle === null || !isBattleRunnable(battle)) {
    if (options.battle && battle === null)
      warn(`--battle has nothing to run: no battle is queued for ${assessment.skill}.`);
    if (options.battle && battle?.status === 'needs-tasks')
      warn('--battle has nothing to run until a task is confirmed.');
    return battle;
  }
  const isWanted =
    options.battle || (!json && canAsk() && (await confirm('\nSee what the battle would cost, and run it?')));
  if (!isWanted) return battle;
  const ready = await refreshDeclineBattle(workspace, requireBattle(workspace.store, battle.id));
  const { confirmAndRunBattle } = await import('./run-battle.ts');
  if (isBattleRunnable(ready))
    await confirmAndRunBattle(workspace, ready, { judge, budget, yes: options.battle, json });
  return findDeclineBattle(workspace, assessment);
}
