import type { Command } from 'commander';
import { formatCommand } from '../../core/base/strings.ts';
import { UserError } from '../../core/base/user-error.ts';
import { type Optimization, promotedText } from '../../core/domain/optimization.ts';
import { displayPath } from '../../core/text/terminal.ts';
import { locateSkill } from '../../engine/catalog/locate-skill.ts';
import { listOptimizations } from '../../engine/store/optimizations.ts';
import { openWorkspace, type Workspace } from '../../engine/store/workspace.ts';
import { applyOptimization, requireLastApplied, undoOptimization } from '../../features/optimize/apply.ts';
import type { OptimizationJob } from '../../features/optimize/job.ts';
import {
  findPromotedJob,
  prepareOptimizationJob,
  realSkillFile,
  requireOptimizationJob,
} from '../../features/optimize/prepare-job.ts';
import { type OptimizationPlan, planOptimization, runOptimization } from '../../features/optimize/run.ts';
import { optimizationPlanJson, renderOptimizationPlan } from '../../features/optimize/view/plan.ts';
import { optimizationJson, renderOptimization, renderOptimizationList } from '../../features/optimize/view/result.ts';
import { paths, stderrTerminal, terminal } from '../environment.ts';
import {
  addOptimizeFlags,
  type OptimizeFlags,
  openOptimizationModels,
  STARTING_FLAGS,
  toOptimizationSettings,
} from '../flags/optimize.ts';
import { confirmSpending, type SpendingPreview } from '../steps/confirm-spending.ts';
import { openSyncedWorkspace } from '../steps/sync-history.ts';
import { note, print, printFailure, printJson, warn } from '../terminal/output.ts';
import { withProgress } from '../terminal/progress.ts';

async function findOrCreateJob(workspace: Workspace, typed: string, flags: OptimizeFlags): Promise<OptimizationJob> {
  if (flags.resume !== undefined) return requireOptimizationJob(workspace.store, flags.resume);
  const located = await locateSkill(workspace, typed);
  const part = flags.description ? 'description' : 'body';
  if (flags.apply && !STARTING_FLAGS.some((flag) => flag in flags)) {
    const stored = findPromotedJob(workspace.store, located, part, 'from');
    if (stored) return stored;
    // With --yes, a new search is meant.
    const applied = flags.yes ? null : findPromotedJob(workspace.store, located, part, 'to');
    if (applied) return applied;
    warn(`No promoted result is stored for the present text of ${located.name}.`);
  }
  const settings = toOptimizationSettings(flags);
  return prepareOptimizationJob(workspace, located, { part, suiteFile: flags.suite, settings, fresh: flags.fresh });
}

function formatResumeCommand({ id }: Optimization, ...flags: readonly string[]): string {
  return formatCommand('optimize', '--resume', id, ...flags);
}

/** Shows the plan, asks, runs and shows the result. A stop sets exit code 2. */
async function confirmAndRunOptimization(
  workspace: Workspace,
  job: OptimizationJob,
  flags: OptimizeFlags,
): Promise<{ readonly optimization: Optimization; readonly plan: OptimizationPlan | null }> {
  let { optimization } = job;
  const models = optimization.status === 'done' ? null : openOptimizationModels(workspace, optimization, flags.budget);
  const plan = models && (await planOptimization(workspace, job, models));
  if (models && plan) {
    const preview: SpendingPreview = { ...plan, render: (target) => renderOptimizationPlan(target, plan) };
    if (!(await confirmSpending(preview, flags))) return { optimization, plan };
    optimization = await withProgress((report) => runOptimization(workspace, job, { ...models, report }));
    if (optimization.files?.log === null) warn('optimization-log.md could not be written.');
  } else if (flags.resume === undefined && !flags.apply) note('This result is stored. To run it again, add --fresh.');
  if (!flags.json) print(`${plan ? '\n' : ''}${renderOptimization(terminal, optimization)}`);
  if (optimization.stop) printFailure(optimization.stop.message, `Continue with: ${formatResumeCommand(optimization)}`);
  return { optimization, plan };
}

/** Applies a promoted result if that was asked for, and says what to do next. */
function applyOrSuggestResult(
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

async function undo(workspace: Workspace, typed: string, { resume, json }: OptimizeFlags): Promise<void> {
  const applied =
    resume === undefined
      ? requireLastApplied(workspace.store, realSkillFile(await locateSkill(workspace, typed)))
      : requireOptimizationJob(workspace.store, resume).optimization;
  const undone = undoOptimization(workspace, applied);
  if (json) printJson({ ...optimizationJson(undone), plan: null });
  else print(`${displayPath(terminal, undone.file)} is as it was before optimization ${undone.id}.`);
}

async function run(typed: string | undefined, flags: OptimizeFlags): Promise<void> {
  if ((typed !== undefined) === (flags.list || flags.resume !== undefined)) {
    throw new UserError(
      typed === undefined ? 'No skill was named.' : '--list and --resume take no skill.',
      'Run skill-health optimize <skill>, or skill-health optimize --list.',
    );
  }
  if (flags.list) {
    const all = listOptimizations((await openWorkspace(paths)).store);
    return flags.json ? printJson(all.map(optimizationJson)) : print(renderOptimizationList(terminal, all));
  }
  const workspace = await openSyncedWorkspace();
  if (flags.undo) return undo(workspace, typed ?? '', flags);
  const job = await findOrCreateJob(workspace, typed ?? '', flags);
  let { optimization, plan } = await confirmAndRunOptimization(workspace, job, flags);
  try {
    optimization = applyOrSuggestResult(workspace, optimization, flags);
  } finally {
    // A result that was paid for is printed even when it cannot be applied.
    if (flags.json) printJson({ ...optimizationJson(optimization), plan: plan && optimizationPlanJson(plan) });
  }
}

export function define(command: Command): void {
  command
    .description('search for edits that make a skill measurably better, and test the best on held-out tasks')
    .argument('[skill]', "an installed skill, or a skill's folder");
  addOptimizeFlags(command).action(run);
}
