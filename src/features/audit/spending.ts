import { pluralize } from '../../core/base/strings.ts';
import { type CostEstimate, formatUsd } from '../../core/domain/model-call.ts';
import { openBudget } from '../../engine/llm/budget.ts';
import { getConfiguredModel, openModel } from '../../engine/llm/model.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import type { AssessOptions } from '../assess/options.ts';
import type { AssessmentTarget } from '../assess/target.ts';
import type { BattleDeps } from '../battle/plan.ts';
import { isEnabledSkill } from './targets.ts';

export interface AuditSpendingOptions extends Pick<BattleDeps, 'runner'> {
  /** A limit for this audit. What is left of the weekly budget also applies. */
  readonly capUsd?: number;
  /** Called with who pays and the estimate, before anything is spent. */
  readonly announce?: (sentence: string) => void;
  readonly report?: (progress: string) => void;
}

/** The one budget and judge that everything in an audit shares. */
export interface AuditSpending extends BattleDeps, Pick<AuditSpendingOptions, 'report'> {
  /** Says who pays for `what`, before it starts. */
  announce(what: string, payer: string, estimateUsd: number): void;
  /** Everyone who was announced as paying. */
  readonly payers: ReadonlySet<string>;
  judgeOptions(target: AssessmentTarget): Pick<AssessOptions, 'judge' | 'beforeSpending' | 'report'>;
}

export async function openAuditSpending(workspace: Workspace, options: AuditSpendingOptions): Promise<AuditSpending> {
  const { capUsd, runner, report } = options;
  const budget = openBudget(workspace, { unattended: true, capUsd });
  const judge = openModel(workspace, getConfiguredModel(workspace.config), budget);
  const unpaid = openModel(workspace, { kind: 'none' }, budget);
  // With no budget left this stops the judge at once, so that no requests are built for nothing.
  if (budget.leftUsd() === 0) await judge.payer();

  const payers = new Set<string>();
  const announce: AuditSpending['announce'] = (what, payer, estimateUsd) => {
    payers.add(payer);
    options.announce?.(
      `${what}, paid by ${payer}. Estimate ${formatUsd(estimateUsd)}, cap ${formatUsd(budget.leftUsd())}.`,
    );
  };

  const judgeOptions: AuditSpending['judgeOptions'] = (target) => {
    // Do not pay to judge a skill that is not installed or is switched off.
    if (!isEnabledSkill(target)) return { judge: unpaid, report };
    const beforeSpending = async ({ calls, usd: estimate }: CostEstimate): Promise<void> => {
      const payer = calls === 0 ? null : await judge.payer();
      if (payer !== null) announce(`${target.name}: ${pluralize(calls, 'call')} to ${judge.name}`, payer, estimate);
    };
    return judge.stopped() ? { judge, report } : { judge, report, beforeSpending };
  };
  return { budget, judge, runner, report, announce, payers, judgeOptions };
}
