import type { Execution } from '../../core/domain/execution.ts';
import type { Incident } from '../../core/domain/incident.ts';

/** A skill as a run received it. */
export interface ReceivedSkill {
  readonly name: string;
  readonly folder: string | null;
  /** The text below the frontmatter. Empty when it is not known. */
  readonly text: string;
}

export interface RunSkill extends ReceivedSkill {
  /** The skills that the run went on to load. */
  readonly loaded?: readonly ReceivedSkill[];
  /** The names of the skills that the session had loaded before the run. */
  readonly loadedBefore?: readonly string[];
}

export type Detector = (run: { readonly execution: Execution; readonly skill: RunSkill }) => Incident[];
