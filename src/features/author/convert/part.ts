import type { Task } from '../../../core/domain/suite.ts';
import type { EvalFormat } from '../authoring.ts';

/** What one file or case of another tool adds to a suite. Ids are not yet unique. */
export interface Part {
  readonly format: EvalFormat;
  /** The skill that it says it is for. */
  readonly skill?: string;
  readonly tasks?: readonly Omit<Task, 'confirmed' | 'commit'>[];
  readonly should?: readonly string[];
  readonly shouldNot?: readonly string[];
}
