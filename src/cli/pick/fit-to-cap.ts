import { UserError } from '../../core/base/user-error.ts';
import type { Battle } from '../../core/domain/battle.ts';
import { formatUsd } from '../../core/domain/model-call.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { findOrCreateBattle } from '../../features/battle/manual-battle.ts';
import { applyPlanCut, findPlansWithinCap, type SmallerPlan } from '../../features/pick/fit-to-cap.ts';
import { describeSmallerPlan } from '../../features/pick/view/pick.ts';
import { toBattleSettings } from '../flags/battle.ts';
import { canAsk } from '../terminal/ask.ts';
import { askUntilValid, say } from './questions.ts';
import type { TaskContext } from './tasks.ts';

async function choosePlan({ flags }: TaskContext, plans: readonly SmallerPlan[]): Promise<SmallerPlan | undefined> {
  if (flags.fit) return plans[0];
  if (flags.yes || flags.dryRun || !canAsk()) {
    say('To take the first of them, add --fit.');
    return undefined;
  }
  const number = await askUntilValid(
    'Which should run? (0 keeps the full plan, which may stop at the cap) [1]',
    (answer) => [Number(answer || 1)].find((each) => each === 0 || plans[each - 1] !== undefined) ?? null,
    `Give a number from 0 to ${plans.length}.`,
  );
  return plans[number - 1];
}

/** A battle that stops at the cap names no winner, so this offers a smaller one that can finish. */
export async function offerToFitCap(workspace: Workspace, context: TaskContext, battle: Battle): Promise<Battle> {
  const { flags } = context;
  const found = await findPlansWithinCap(workspace, battle, toBattleSettings(flags), context);
  if (found === null) return battle;
  const { usd, leftUsd, plans } = found;
  const over = `The full plan would cost about ${formatUsd(usd)}, and ${formatUsd(leftUsd)} is left of the cap.`;
  if (plans.length === 0) {
    const none = `${over} No smaller plan that fits could name a winner.`;
    if (flags.fit) throw new UserError(none, 'Raise the cap with --budget, or remove candidates with --leave-out.');
    say(none);
    return battle;
  }
  say(`${over} These fit:`);
  for (const [index, plan] of plans.entries()) say(`${index + 1}. ${describeSmallerPlan(plan)}`);
  const chosen = await choosePlan(context, plans);
  return chosen ? findOrCreateBattle(workspace, { ...applyPlanCut(battle, chosen), fresh: flags.fresh }) : battle;
}
