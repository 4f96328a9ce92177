import type { StoredRequest } from './request.ts';

/** How often one job was asked for. */
export interface RequestTally {
  readonly prompts: number;
  readonly sessions: number;
  readonly firstAt: number;
  readonly lastAt: number;
  /** The commands by which the job was recognised, the most frequent first. */
  readonly commands: readonly string[];
  /** What the prompts have in common, in the user's words, the most frequent first. */
  readonly phrases: readonly string[];
  /** The latest prompts, newest first. */
  readonly examples: readonly Pick<StoredRequest, 'at' | 'session' | 'project' | 'text'>[];
}

/** Prompts for a skill's job that were answered without it. `phrases` are only those that its description lacks. */
export interface MissedUses extends RequestTally {
  /** Further prompts for its job, from sessions that did not have it. */
  readonly notOffered: number;
}

/** A job that no skill does. */
export interface RepeatedJob extends RequestTally {
  /** A name for its skill. */
  readonly name: string;
  /** How often the model called a skill of that name, which does not exist. */
  readonly unknownCalls: number;
}
