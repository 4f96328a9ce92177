import type { RunEnding } from './execution.ts';
import type { Incident } from './incident.ts';
import type { ModelSpending } from './tokens-by-model.ts';

/** What is worked out once from a whole run (`turns: auto`), and stored. */
export interface RunSummary {
  /** The id of its invocation. */
  readonly id: string;
  /** The start of the request, on one line. */
  readonly request: string;
  readonly ended: RunEnding;
  /** In the order of the run. */
  readonly incidents: readonly Incident[];
  readonly trouble: boolean;
  /** A judge has read the run, and `incidents` has what it found. */
  readonly secondLook?: true;
  readonly ownSpending: readonly ModelSpending[];
  readonly workMs: number;
}
