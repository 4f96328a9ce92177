import type { BattlePlan } from '../../core/domain/battle.ts';
import type { Optimization, OptimizationInputs } from '../../core/domain/optimization.ts';
import type { Budget } from '../../engine/llm/budget.ts';
import type { Model } from '../../engine/llm/model.ts';
import type { Runner } from '../../engine/trials/runner.ts';
import type { Trials } from '../../engine/trials/trials.ts';
import type { TriggerTestOptions } from '../triggers/runs.ts';
import type { EvaluatedTrial } from './lessons.ts';
import type { Reviser } from './reviser.ts';
import type { TrialRequest } from './search/deps.ts';

/** The cost of one trial, who pays it, and anything that prevents it from running. */
export interface TrialPlan {
  readonly usd: number;
  readonly payer: string | null;
  readonly obstacle: string | null;
  /** The baseline as a battle plan: where trials run, what they may do and who judges. Null for a description. */
  readonly battle: BattlePlan | null;
  readonly warnings: readonly string[];
}

/** Runs and grades versions of a skill: a body with trials, a description with trigger tests. */
export interface VariantEvaluator extends Pick<Trials, 'stop' | 'stopped' | 'close'> {
  /** The commit that trials start from, if any. */
  readonly commit: string | null;
  /** Calls no model. */
  planTrial(): Promise<TrialPlan>;
  observe(trial: TrialRequest): Promise<EvaluatedTrial | null>;
}

export interface OptimizationJob {
  readonly optimization: Optimization;
  readonly inputs: OptimizationInputs;
}

/** The judge and the reviser must be on the same budget. */
export interface OptimizerDeps {
  readonly judge: Model;
  readonly reviser: Reviser;
  readonly budget: Budget;
  readonly runner?: Runner;
  readonly triggerRun?: TriggerTestOptions['run'];
  readonly report?: (progress: string) => void;
}

/** Whether it was started with --fresh, and so reuses nothing from earlier. */
export function isFresh({ createdAt, reuseSince }: Optimization): boolean {
  return reuseSince === createdAt;
}

/** Trials are cached by repeat number. Confirmation and --fresh trials get unique numbers, so that none is reused. */
export function cacheRepeatNumber(optimization: Optimization, { repeat, stage }: TrialRequest): number {
  const own = optimization.createdAt * 1000 + repeat;
  if (stage === 'confirmation') return own + 500;
  return isFresh(optimization) ? own : repeat;
}
