import { formatCommand } from '../../core/base/strings.ts';
import { type Optimization, promotedText } from '../../core/domain/optimization.ts';
import { displayPath } from '../../core/text/terminal.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { applyOptimization } from '../../features/optimize/apply.ts';
import type { OptimizationJob } from '../../features/optimize/job.ts';
import { type OptimizationPlan, planOptimization } from '../../features/optimize/plan.ts';
import { runOptimization } from '../../features/optimize/run.ts';
import { renderOptimizationPlan } from '../../features/optimize/view/plan.ts';
import { renderOptimization } from '../../features/optimize/view/result.ts';
import { stderrTerminal, terminal } from '../environment.ts';
import { type OptimizeFlags, openOptimizationModels } from '../flags/optimize.ts';
import { note, print, printFailure, warn } from '../terminal/output.ts';
import { withProgress } from '../terminal/progress.ts';
import { confirmSpending, type SpendingPreview } from './confirm-spending.ts';

function formatResumeCommand({ id }: Optimization, ...flags: readonly string[]): string {
  return formatCommand('optimize', '--resume', id, ...flags);
}

/** Shows the plan, asks, runs and shows the result. A stop sets exit code 2. */
export async function confirmAndRunOptimization(
  workspace: Workspace,
  job: OptimizationJob,
  flags: OptimizeFlags,
): Promise<{ readonly optimization: Optimization; readonly plan: OptimizationPlan | null }> {
  let { optimization } = job;
  let plan: OptimizationPlan | null = null;
  if (optimization.status !== 'done') {
    const models = openOptimizationModels(workspace, optimization, flags.budget);
    const planned = await planOptimization(workspace, job, models);
    plan = planned;
    const preview: SpendingPreview = { ...planned, render: (target) => renderOptimizationPlan(target, planned) };
    if (!(await confirmSpending(preview, flags))) return { optimization, plan };
    optimization = await withProgress((report) => runOptimization(workspace, job, { ...models, report }));
    if (optimization.files?.log === null) warn('optimization-log.md could not be written.');
  } else if (flags.resume === undefined && !flags.apply) note('This result is stored. To run it again, add --fresh.');
  if (!flags.json) print(`${plan ? '\n' : ''}${renderOptimization(terminal, optimization)}`);
  if (optimization.stop) printFailure(optimization.stop.message, `Continue with: ${formatResumeCommand(optimization)}`);
  return { optimization, plan };
}

/** Applies a promoted result if that was asked for, and says what to do next. */
export function applyOrSuggestResult(
  workspace: Workspace,
  optimization: Optimization,
  { apply }: OptimizeFlags,
): Optimization {
  if (promotedText(optimization) === null) {
    if (apply && optimization.status === 'done') note('There is nothing to apply.');
    return optimization;
  }
  const result = apply ? applyOptimization(workspace, optimization) : optimization;
  const file = displayPath(stderrTerminal, result.file);
  if (result.applied) note(`Applied to ${file}.\nTo take it back: ${formatResumeCommand(result, '--undo')}`);
  else if (!result.ofPlugin) note(`To change the skill: ${formatResumeCommand(result, '--apply')}`);
  return result;
}
