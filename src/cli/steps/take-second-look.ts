import { pluralize } from '../../core/base/strings.ts';
import { formatUsd } from '../../core/domain/model-call.ts';
import { stripControlChars } from '../../core/text/terminal.ts';
import type { Budget } from '../../engine/llm/budget.ts';
import type { Model } from '../../engine/llm/model.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { takeSecondLooks } from '../../features/diagnose/second-look/ask.ts';
import { estimateSecondLooks, type PlannedLook } from '../../features/diagnose/second-look/plan.ts';
import { note, warn } from '../terminal/output.ts';
import { withProgress } from '../terminal/progress.ts';
import { announceSpending } from './confirm-spending.ts';

/** Says who pays, makes the calls, and warns of any that gave no answer. */
export async function runSecondLooks(
  { store }: Workspace,
  planned: readonly PlannedLook[],
  judge: Model,
  budget: Budget,
): Promise<void> {
  if (planned.length === 0) return note('No run needs a call of its own for a second look.');
  await announceSpending(judge, budget, estimateSecondLooks(planned));
  const { answered, discarded, failure } = await withProgress((report) => {
    report(`Taking a second look at ${pluralize(planned.length, 'run')}`);
    return takeSecondLooks(store, judge, planned);
  });
  if (budget.spentUsd() > 0) note(`Spent ${formatUsd(budget.spentUsd())}.`);
  if (discarded > 0)
    warn(`Left out ${pluralize(discarded, 'finding')} of the judge's, for lack of a quote that is in the run.`);
  if (failure !== null)
    warn(
      `The second look stopped after ${answered} of ${pluralize(planned.length, 'run')}. ${stripControlChars(failure)}`,
    );
}
