import type { Task } from '../../../core/domain/suite.ts';

export const EVAL_FORMATS = ['skill-creator', 'agentskills', 'plugin-eval'] as const;
export type EvalFormat = (typeof EVAL_FORMATS)[number];

/** Something that the other format cannot express, or expresses differently. */
export interface ConversionLoss {
  readonly message: string;
  /** The ids of the tasks and assertions that it concerns. */
  readonly ids: readonly string[];
}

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

/** Records something that is not carried over, for the task or assertion with this id. */
export type ReportLoss = (message: string, id?: string) => void;

/** Groups losses by message, so that each is reported once with all the ids that it affects. */
export function createLossList(): { readonly lose: ReportLoss; list(): ConversionLoss[] } {
  const losses = new Map<string, Set<string>>();
  return {
    lose(message, id) {
      const ids = losses.get(message) ?? new Set();
      losses.set(message, id === undefined ? ids : ids.add(id));
    },
    list: () => [...losses].map(([message, ids]) => ({ message, ids: [...ids] })),
  };
}
