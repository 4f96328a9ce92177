import path from 'node:path';
import { digest } from '../../core/base/digest.ts';
import { pluralize } from '../../core/base/strings.ts';
import { UserError } from '../../core/base/user-error.ts';
import { type CostEstimate, formatUsd, roundUsd } from '../../core/domain/model-call.ts';
import type { Optimization, SearchState } from '../../core/domain/optimization.ts';
import { loadRedactor } from '../../core/redact/redact.ts';
import { tryLock } from '../../engine/store/lock.ts';
import { addOptimization, updateOptimization } from '../../engine/store/optimizations.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { baseRevisionRequest, createSearchDeps, OPEN_EVALUATOR } from './connect-search.ts';
import type { OptimizationJob, OptimizerDeps, TrialPlan, VariantEvaluator } from './job.ts';
import { type EvaluatedTrial, MAX_LESSONS, MAX_RECORD_LENGTH } from './lessons.ts';
import { writeResultFiles } from './result-files.ts';
import { SearchStopped, type TrialRequest } from './search/deps.ts';
import { estimateTrialCount, runSearch } from './search/search.ts';
import { ADVISED_TASKS } from './search/split.ts';
import { unpackSearchState } from './variants.ts';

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
  const totalCostUsd = (): number => roundUsd(initial.costUsd + budget.spentUsd() - spentBefore);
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
    const searchDeps = await createSearchDeps(workspace, job, { ...evaluator, observe }, deps);
    const saveState = (state: SearchState): Optimization => save(unpackSearchState(state, inputs.contender));
    const result = await runSearch(searchDeps, initial.original, { ...initial.settings, ...initial.split }, saveState);
    const done = { ...saveState(result), status: 'done' } as const;
    return save({ ...done, files: writeResultFiles(workspace, done, await loadRedactor()) });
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

export interface OptimizationPlan extends Omit<TrialPlan, 'usd'> {
  readonly optimization: Optimization;
  readonly reviser: { readonly name: string; readonly payer: string | null };
  readonly judge: OptimizationPlan['reviser'] | null;
  /** Estimates for the best case (the first round reaches the target) and the worst case. `calls` counts trials. */
  readonly least: CostEstimate;
  readonly most: CostEstimate;
  readonly capUsd: number;
}

/** Calls no model and stores nothing. */
export async function planOptimization(
  workspace: Workspace,
  job: OptimizationJob,
  deps: OptimizerDeps,
): Promise<OptimizationPlan> {
  const { optimization } = job;
  const { settings, split, part, original, learnedFrom, ofPlugin } = optimization;
  const { judge, reviser, budget } = deps;
  const evaluator = await OPEN_EVALUATOR[part](workspace, job, deps);
  const { usd: trialUsd, ...trialPlan } = await evaluator.planTrial();

  const lessons = learnedFrom.length + (part === 'body' ? Math.min(split.training.length, MAX_LESSONS.trials) : 1);
  const lessonPadding = ' '.repeat(lessons * MAX_RECORD_LENGTH);
  const revisionUsd = reviser.estimate({ ...baseRevisionRequest(job, original), context: lessonPadding });
  const reviewUsd = judge.estimate({ system: '', prompt: original, schema: null });
  const estimate = (calls: number, rounds: number, reviews: number): CostEstimate => ({
    calls,
    usd: calls * trialUsd + rounds * revisionUsd + reviews * reviewUsd,
  });
  const { least, most } = estimateTrialCount({ ...settings, ...split }, settings.variants);
  const tasks = split.training.length + split.heldOut.length;
  const warnings = [
    tasks < ADVISED_TASKS &&
      `With ${pluralize(tasks, part === 'body' ? 'task' : 'prompt')}, the result rests on the ${split.heldOut.length} held out, and may not hold for other requests. ${ADVISED_TASKS} or more are advised.`,
    ofPlugin && 'A plugin owns this skill, so the result is a diff that --apply will not write.',
  ].filter((warning) => warning !== false);
  return {
    ...trialPlan,
    optimization,
    reviser: { name: reviser.name, payer: await reviser.payer() },
    judge: settings.judging.judge === 'none' ? null : { name: judge.name, payer: await judge.payer() },
    least: estimate(least, 1, 1),
    most: estimate(most, settings.rounds, 1 + settings.rounds * settings.variants),
    capUsd: Math.min(budget.capUsd, budget.leftUsd()),
    warnings: [...warnings, ...trialPlan.warnings],
  };
}
