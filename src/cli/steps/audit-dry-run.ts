import { pluralize } from '../../core/base/strings.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { openTrials } from '../../engine/trials/trials.ts';
import { estimateAudit } from '../../features/audit/estimate.ts';
import { modelExpense, previewExpenses, printDryRun } from './confirm-spending.ts';

/** Shows what an audit would pay for now. */
export async function printAuditDryRun(
  workspace: Workspace,
  flags: { budget?: number; json?: boolean },
): Promise<void> {
  const { judge, budget, skills, secondLooks, judging, battles } = await estimateAudit(workspace, {
    capUsd: flags.budget,
  });
  const trials = openTrials(workspace, budget, { since: 0 });
  const expenses = [
    modelExpense(judge, secondLooks, 'A second look at recent runs: '),
    ...judging.map(({ skill, estimate }) => modelExpense(judge, estimate, `${skill}: `)),
    ...battles.map(({ id, skill, estimate }) => ({
      what: `${skill}: ${pluralize(estimate.calls, 'call')} for battle ${id}`,
      estimate,
      provider: trials,
    })),
  ];
  const summary = `An audit would now assess ${pluralize(skills, 'used skill')}, and write a report.`;
  const capSetting = flags.budget === budget.leftUsd() ? '--budget' : 'budget.weeklyUsd';
  await printDryRun(previewExpenses(summary, expenses, budget, capSetting), flags.json);
}
