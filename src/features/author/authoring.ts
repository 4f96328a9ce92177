import type { Task } from '../../core/domain/suite.ts';

export const EVAL_FORMATS = ['skill-creator', 'agentskills', 'plugin-eval'] as const;
export type EvalFormat = (typeof EVAL_FORMATS)[number];

/** Something that the other format cannot express, or expresses differently. */
export interface ConversionLoss {
  readonly message: string;
  /** The ids of the tasks and assertions that it concerns. */
  readonly ids: readonly string[];
}

/** The result of an import or an export. */
export interface ConversionResult {
  readonly formats: readonly EvalFormat[];
  readonly tasks: number;
  readonly triggers: number;
  readonly files: readonly string[];
  readonly losses: readonly ConversionLoss[];
}

/** What one imported file or case adds to a suite. Its ids are not yet unique. */
export interface SuiteFragment {
  readonly format: EvalFormat;
  /** The skill that the file says it is for. */
  readonly skill?: string;
  readonly tasks?: readonly Omit<Task, 'confirmed' | 'commit'>[];
  readonly should?: readonly string[];
  readonly shouldNot?: readonly string[];
}
