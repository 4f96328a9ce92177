import type { Material, Optimization, TrialTerms } from '../../core/domain/optimization.ts';
import type { Stop } from '../../core/domain/trial.ts';
import type { Budget } from '../../engine/llm/budget.ts';
import type { Model } from '../../engine/llm/model.ts';
import type { Runner } from '../../engine/trials/runner.ts';
import type { TriggerTestOptions } from '../triggers/tests.ts';
import type { Lesson, Reviser } from './reviser.ts';
import type { Probe } from './search/lab.ts';
import type { Observation } from './search/scores.ts';

export interface Seen extends Observation {
  readonly lesson: Lesson;
}

/** How texts of one part of a skill are tried: a body in trials, a description in trigger tests. */
export interface Rig {
  /** What the trials start from, if they start from a commit. */
  readonly commit: string | null;
  /** Calls no model. */
  terms(): Promise<TrialTerms>;
  observe(probe: Probe): Promise<Seen | null>;
  stop(why: Stop): void;
  stopped(): Stop | null;
  close(): Promise<void>;
}

export interface Undertaking {
  readonly optimization: Optimization;
  readonly material: Material;
}

/** The judge and the reviser must be on the same budget. */
export interface Means {
  readonly judge: Model;
  readonly reviser: Reviser;
  readonly budget: Budget;
  readonly runner?: Runner;
  readonly triggerRun?: TriggerTestOptions['run'];
}

export function isFresh({ createdAt, reuseSince }: Optimization): boolean {
  return reuseSince === createdAt;
}

/** A trial is kept under its repeat's number, so numbers of this optimization's own give trials that no other has. */
export function repeatNumber(optimization: Optimization, { repeat, stage }: Probe): number {
  const own = optimization.createdAt * 1000 + repeat;
  if (stage === 'confirmation') return own + 500;
  return isFresh(optimization) ? own : repeat;
}
