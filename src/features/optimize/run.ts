import path from 'node:path';
import { digest } from '../../core/base/digest.ts';
import { pluralize } from '../../core/base/strings.ts';
import { UserError } from '../../core/base/user-error.ts';
import { formatUsd } from '../../core/domain/model-call.ts';
import type { Optimization, SearchState } from '../../core/domain/optimization.ts';
import { tryLock } from '../../engine/store/lock.ts';
import { addOptimization, updateOptimization } from '../../engine/store/optimizations.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import type { OptimizationJob, OptimizerDeps, VariantEvaluator } from './job.ts';
import type { EvaluatedTrial } from './lessons.ts';
import { writeResultFiles } from './result-files.ts';
import { SearchStopped, type TrialRequest } from './search/deps.ts';
import { runSearch } from './search/search.ts';
import { createSearchDeps, OPEN_EVALUATOR } from './search-deps.ts';

function stageLabel({ baseline, rounds, ended }: SearchState): string {
  if (baseline === null) return 'Baseline';
  return ended === null ? `Round ${rounds.length + 1}` : 'Confirmation';
}

async function runSearchAndSave(
  workspace: Workspace,
  job: OptimizationJob,
  evaluator: VariantEvaluator,
  deps: OptimizerDeps,
): Promise<Optimization> {
  const { optimization: initial, inputs } = job;
  const { budget, report } = deps;
  const spentBefore = budget.spentUsd();
  const totalCostUsd = (): number => Number((initial.costUsd + budget.spentUsd() - spentBefore).toFixed(6));
  let current: Optimization = { ...initial, commit: evaluator.commit, stop: null };
  const save = (change: Partial<Optimization>): Optimization => {
    current = { ...current, ...change, costUsd: totalCostUsd() };
    updateOptimization(workspace.store, current);
    return current;
  };
  let trials = 0;
  const observe = async (trial: TrialRequest): Promise<EvaluatedTrial | null> => {
    const evaluated = await evaluator.observe(trial);
    if (!evaluated) return null;
    if (totalCostUsd() > current.costUsd) save({});
    report?.(`${stageLabel(current)}: ${pluralize(++trials, 'trial')} so far, ${formatUsd(current.costUsd)} spent`);
    return evaluated;
  };

  addOptimization(workspace.store, current, inputs);
  try {
    const searchDeps = createSearchDeps(workspace, job, { ...evaluator, observe }, deps);
    const result = await runSearch(searchDeps, initial.original, { ...initial.settings, ...initial.split }, save);
    const done = { ...save(result), status: 'done' } as const;
    return save({ ...done, files: writeResultFiles(workspace, done) });
  } catch (error) {
    if (error instanceof SearchStopped) return save({ stop: error.stop });
    throw error;
  }
}

/**
 * Stores and runs the optimization. Returns it as done, with its report and log line, or as stopped, with the reason. A
 * resumed optimization starts over, but finds every trial, grade and reply that it paid for in the cache.
 */
export async function runOptimization(
  workspace: Workspace,
  job: OptimizationJob,
  deps: OptimizerDeps,
): Promise<Optimization> {
  const { skill, file, part, status } = job.optimization;
  if (status === 'done') return job.optimization;
  const release = tryLock(path.join(workspace.paths.state, `optimize-${digest(file).slice(0, 8)}.lock`));
  if (!release) throw new UserError(`${skill} is being optimised by another process.`, 'Wait for it, or stop it.');
  try {
    const evaluator = await OPEN_EVALUATOR[part](workspace, job, deps);
    return await runSearchAndSave(workspace, job, evaluator, deps).finally(evaluator.close);
  } finally {
    release();
  }
}
