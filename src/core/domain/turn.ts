import type { Step, Tokens } from './execution.ts';

/** A step as it is stored, or the place where the user or an agent's `skills:` loaded a skill. */
export type TurnStep = (Step | { readonly kind: 'load' }) & {
  /** The attempt whose execution starts here. */
  readonly load?: string;
  /** Lead to the turns of the sub-agents that this step started. */
  readonly links?: readonly string[];
  /** The id of the background agent that a call started, or of the task that a report is from. */
  readonly task?: string;
  /** How long the call waited for the user to answer a question, approve a plan or refuse it. */
  readonly waitedMs?: number;
};

/** The tokens of one reply, and the index of its last step. */
export interface ReplyTokens extends Tokens {
  readonly step: number;
  /** When its last record was written. */
  readonly at?: number;
  /** Written in fast mode, at a higher price. */
  readonly fast?: true;
  /** The exact model that wrote the reply. */
  readonly model?: string;
  /** The part of `cacheWrite` that is cached for an hour, at a higher price. */
  readonly cacheWrite1h?: number;
  /** The client recorded far fewer output tokens than the reply's length needs. */
  readonly lowOutput?: true;
}

/** What happened from one prompt to the next, or in one sub-agent. Executions are put together from these. */
export interface Turn {
  readonly request: string;
  /** Who wrote the request, if not the user. */
  readonly promptBy?: 'timer' | 'teammate' | 'notification';
  /** The end of the exchange before the request, which a request such as "do it" refers to. Only where that turn is not stored. */
  readonly before?: string;
  /** The turn that stood in its place until the user rewound. */
  readonly replaces?: string;
  readonly at: number;
  readonly lastAt: number;
  readonly branch: string | null;
  /** The type of the sub-agent, or null for the main thread. */
  readonly agent: string | null;
  readonly steps: readonly TurnStep[];
  readonly spending: readonly ReplyTokens[];
  /** What came last: nothing from the model yet, unfinished work, a closing reply, the user's Esc, or an API error. */
  readonly last: 'silent' | 'working' | 'replied' | 'interrupted' | 'error';
}
