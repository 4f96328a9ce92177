import type { Command } from 'commander';
import { UserError } from '../../core/base/user-error.ts';
import { displayPath } from '../../core/text/terminal.ts';
import { locateSkill } from '../../engine/catalog/locate-skill.ts';
import { listOptimizations } from '../../engine/store/optimizations.ts';
import { openWorkspace, type Workspace } from '../../engine/store/workspace.ts';
import { requireLastApplied, undoOptimization } from '../../features/optimize/apply.ts';
import type { OptimizationJob } from '../../features/optimize/job.ts';
import {
  findPromotedJob,
  prepareOptimizationJob,
  realSkillFile,
  requireOptimizationJob,
} from '../../features/optimize/prepare-job.ts';
import { optimizationPlanJson } from '../../features/optimize/view/plan.ts';
import { optimizationJson, renderOptimizationList } from '../../features/optimize/view/result.ts';
import { paths, terminal } from '../environment.ts';
import { addOptimizeFlags, type OptimizeFlags, STARTING_FLAGS, toOptimizationSettings } from '../flags/optimize.ts';
import { applyOrSuggestResult, confirmAndRunOptimization } from '../steps/run-optimization.ts';
import { openSyncedWorkspace } from '../steps/sync-history.ts';
import { print, printJson, warn } from '../terminal/output.ts';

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
