import type { RunSpan } from '../../../core/domain/execution.ts';
import type { Assertion, SkillCategory } from '../../../core/domain/suite.ts';

export const ASSERTIONS_WANTED = { least: 5, most: 8 } as const;
export const PROMPTS_WANTED = { least: 5, most: 10 } as const;
export const NEAR_MISSES_WANTED = { least: 3, most: 5 } as const;

export type DraftSource = 'model' | 'starter' | 'text' | 'runs';

export interface DraftAssertion {
  readonly assertion: Assertion;
  readonly source: DraftSource;
}

/** Why an assertion is of little use as written. */
export type DraftWarning = 'never-applies' | 'cannot-fail' | 'never-holds';

/** A candidate with its results on past executions. */
export interface TriedAssertion extends DraftAssertion {
  readonly met: number;
  readonly unmet: number;
  readonly notApplicable: number;
  readonly errors: number;
  readonly mark: DraftWarning | null;
}

export interface DraftPrompt {
  readonly prompt: string;
  readonly source: 'history' | 'starter' | 'description' | 'model';
}

/** Printed by --json, so its keys are public. */
export interface SuiteDraft {
  readonly skill: string;
  /** Null when no model took part. */
  readonly model: string | null;
  /** The number of past executions that it is based on. */
  readonly executions: number;
  readonly category: SkillCategory;
  readonly turns: RunSpan;
  readonly assertions: readonly TriedAssertion[];
  readonly should: readonly DraftPrompt[];
  readonly shouldNot: readonly DraftPrompt[];
  /** The model's assertions that were still invalid after one attempt to fix them. */
  readonly dropped: readonly { readonly text: string; readonly reason: string }[];
  /** Runs after which the user corrected the work. */
  readonly corrected: readonly string[];
  /** The model never chooses the skill, so it has no triggers to test. */
  readonly manualOnly: boolean;
}

export function countRealRequests({ should, shouldNot }: SuiteDraft): number {
  return [...should, ...shouldNot].filter(({ source }) => source === 'history').length;
}
