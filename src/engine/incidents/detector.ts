import type { PastExecution } from '../../core/domain/compose-execution.ts';
import type { Execution } from '../../core/domain/execution.ts';
import type { Incident, IncidentSource } from '../../core/domain/incident.ts';
import type { Call } from './calls.ts';

/** A skill as a run received it. */
export interface ReceivedSkill {
  readonly name: string;
  readonly folder: string | null;
  /** The text below the frontmatter. Empty when it is not known. */
  readonly text: string;
}

/** A file of further instructions that the run read. It is searched as if it were a skill. */
export interface Reference extends ReceivedSkill {
  /** The step that read it. */
  readonly readAt: number;
  /** Its path from the skill's folder or, for a file outside that, the skill's line that names it. */
  readonly partOf: IncidentSource & { readonly skill: ReceivedSkill };
}

export interface RunSkill extends ReceivedSkill {
  readonly references?: readonly Reference[];
  /** The skills that the run went on to load. */
  readonly loaded?: readonly ReceivedSkill[];
  /** The names of the skills that the session had loaded before the run. */
  readonly loadedBefore?: readonly string[];
}

export interface InspectedRun {
  readonly execution: Execution & Pick<PastExecution, 'handedTo' | 'nextReply'>;
  readonly skill: RunSkill;
  readonly calls: readonly Call[];
}

/** The place in a skill that asks for something. The skill may be one that the run went on to load. */
export interface SkillPlace {
  readonly skill: ReceivedSkill;
  readonly line: string | null;
  readonly file?: string;
}

/** An incident as a detector gives it. It is trouble unless it says otherwise. */
export interface DetectedIncident
  extends Pick<Incident, 'kind' | 'step' | 'quote'>,
    Partial<Pick<Incident, 'byUser' | 'subject' | 'trouble' | 'certain' | 'guessed' | 'suggestion'>> {
  /** What sets its cause apart from others of the same kind. */
  readonly key?: string;
  readonly place?: SkillPlace | null;
}

export type Detector = (run: InspectedRun) => DetectedIncident[];
