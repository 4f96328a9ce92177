import { UserError } from '../core/base/user-error.ts';
import type { Assessment } from '../core/domain/assessment.ts';
import type { DeclineBattle } from '../core/domain/decline-battle.ts';
import { canRun } from '../core/domain/escalation.ts';
import type { Budget } from '../engine/llm/budget.ts';
import type { Model } from '../engine/llm/model.ts';
import type { Workspace } from '../engine/store/workspace.ts';
import type { Target } from '../features/assess/target.ts';
import { requireBattle } from '../features/battle/battles.ts';
import { escalate, standingBattle } from '../features/battle/decline/escalate.ts';
import { readyBattle } from '../features/battle/decline/ready.ts';
import { canAsk, confirm } from './ask.ts';
import { warn } from './output.ts';

interface Wishes {
  readonly judge: Model;
  readonly budget: Budget;
  /** --battle */
  readonly battle?: boolean;
  readonly json?: boolean;
}

/** An assessment is still worth showing when its battle cannot be queued. */
export async function withBattle(workspace: Workspace, target: Target, assessment: Assessment): Promise<Assessment> {
  try {
    return { ...assessment, battle: await escalate(workspace, target, assessment) };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    warn(`No battle was queued. ${error.message} ${error.hint}`);
    return assessment;
  }
}

/** Runs the assessment's battle for --battle, or offers it to a person. Gives the battle as it stands then. */
export async function offerBattle(
  workspace: Workspace,
  assessment: Assessment,
  wishes: Wishes,
): Promise<DeclineBattle | null> {
  const { battle } = assessment;
  const { judge, budget, json } = wishes;
  if (battle === null || !canRun(battle)) {
    if (wishes.battle && battle === null)
      warn(`--battle has nothing to run: no battle is queued for ${assessment.skill}.`);
    if (wishes.battle && battle?.status === 'needs-tasks')
      warn('--battle has nothing to run until a task is confirmed.');
    return battle;
  }
  const isWanted =
    wishes.battle || (!json && canAsk() && (await confirm('\nSee what the battle would cost, and run it?')));
  if (!isWanted) return battle;
  const ready = await readyBattle(workspace, requireBattle(workspace.store, battle.id));
  const { conductBattle } = await import('./battle-flow.ts');
  if (canRun(ready)) await conductBattle(workspace, ready, { judge, budget, yes: wishes.battle, json });
  return standingBattle(workspace, assessment);
}
