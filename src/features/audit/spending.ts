import { counted } from '../../core/base/strings.ts';
import { type Estimate, usd } from '../../core/domain/model-call.ts';
import { openBudget } from '../../engine/llm/budget.ts';
import { configuredModel, openModel } from '../../engine/llm/model.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import type { AssessOptions } from '../assess/assess.ts';
import type { Target } from '../assess/target.ts';
import type { Means } from '../battle/plan.ts';
import { isLive } from './targets.ts';

export interface SpendingOptions extends Pick<Means, 'runner'> {
  /** A limit for this audit. What is left of the weekly budget also applies. */
  readonly capUsd?: number;
  /** Called with who pays and the estimate, before anything is spent. */
  readonly announce?: (sentence: string) => void;
  readonly report?: (progress: string) => void;
}

/** The one budget and judge that everything in an audit shares. */
export interface Purse extends Means, Pick<SpendingOptions, 'report'> {
  /** Says who pays for `what`, before it starts. */
  announce(what: string, payer: string, estimateUsd: number): void;
  /** Everyone who was announced as paying. */
  readonly payers: ReadonlySet<string>;
  judgeOptions(target: Target): Pick<AssessOptions, 'judge' | 'beforeSpending' | 'report'>;
}

export async function openPurse(workspace: Workspace, options: SpendingOptions): Promise<Purse> {
  const { capUsd, runner, report } = options;
  const budget = openBudget(workspace, { unattended: true, capUsd });
  const judge = openModel(workspace, configuredModel(workspace.config), budget);
  const unpaid = openModel(workspace, { kind: 'none' }, budget);
  // With no budget left this stops the judge at once, so that no requests are built for nothing.
  if (budget.leftUsd() === 0) await judge.payer();

  const payers = new Set<string>();
  const announce: Purse['announce'] = (what, payer, estimateUsd) => {
    payers.add(payer);
    options.announce?.(`${what}, paid by ${payer}. Estimate ${usd(estimateUsd)}, cap ${usd(budget.leftUsd())}.`);
  };

  const judging: Purse['judgeOptions'] = (target) => {
    // Do not pay to judge a skill that is not installed or is switched off.
    if (!isLive(target)) return { judge: unpaid, report };
    const beforeSpending = async ({ calls, usd: estimate }: Estimate): Promise<void> => {
      const payer = calls === 0 ? null : await judge.payer();
      if (payer !== null) announce(`${target.name}: ${counted(calls, 'call')} to ${judge.name}`, payer, estimate);
    };
    return judge.stopped() ? { judge, report } : { judge, report, beforeSpending };
  };
  return { budget, judge, runner, report, announce, payers, judgeOptions: judging };
}
