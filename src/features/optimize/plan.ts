import { pluralize } from '../../core/base/strings.ts';
import type { CostEstimate } from '../../core/domain/model-call.ts';
import type { Optimization } from '../../core/domain/optimization.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import type { OptimizationJob, OptimizerDeps, TrialPlan } from './job.ts';
import { MAX_LESSONS, MAX_RECORD_LENGTH } from './lessons.ts';
import { estimateTrialCount } from './search/search.ts';
import { ADVISED_TASKS } from './search/split.ts';
import { baseRevisionRequest, OPEN_EVALUATOR } from './search-deps.ts';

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
