import type { RunSpan } from '../../../core/domain/execution.ts';
import type { Assertion, SkillCategory } from '../../../core/domain/suite.ts';

export const ASSERTIONS_WANTED = { least: 5, most: 8 } as const;
export const PROMPTS_WANTED = { least: 5, most: 10 } as const;
export const NEAR_MISSES_WANTED = { least: 3, most: 5 } as const;

export type DraftSource = 'model' | 'starter' | 'text' | 'runs' | 'suite';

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
  readonly cannotTell: number;
  readonly errors: number;
  /** The ids of the runs that did not meet it. */
  readonly unmetIn: readonly string[];
  readonly mark: DraftWarning | null;
}

export interface DraftPrompt {
  readonly prompt: string;
  readonly source: 'history' | 'starter' | 'description' | 'model';
}

export interface DraftTask {
  readonly id: string;
  readonly prompt: string;
  readonly commit: string | null;
  /** Where it comes from, and what to check before confirming it. */
  readonly notes: readonly string[];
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
  readonly tasks: readonly DraftTask[];
  /** Real requests that the model found unfit to test triggering. */
  readonly rejectedRequests: readonly string[];
  /** Whether the lists above are additions to a suite that exists. */
  readonly added: boolean;
  /** Assertions that were invalid, too loose, or a second test of one fault. */
  readonly dropped: readonly { readonly text: string; readonly reason: string }[];
  /** Runs after which the user corrected the work. */
  readonly corrected: readonly string[];
  /** The model never chooses the skill, so it has no triggers to test. */
  readonly manualOnly: boolean;
}

export function countRealRequests({ should, shouldNot, tasks }: SuiteDraft): number {
  const real = [...should, ...shouldNot].filter(({ source }) => source === 'history');
  return new Set([...real, ...tasks].map(({ prompt }) => prompt)).size;
}

export function isEmptyDraft({ assertions, should, shouldNot, tasks }: SuiteDraft): boolean {
  return [assertions, should, shouldNot, tasks].every(({ length }) => length === 0);
}
