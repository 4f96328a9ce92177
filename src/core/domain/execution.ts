import type { Json } from '../base/json.ts';
import type { Incident } from './incident.ts';

/** The highest number of user turns that an execution can be asked to span. */
export const MAX_TURNS = 10;
/** The most turns that any execution spans. Those beyond `MAX_TURNS` are stored only while the model keeps asking. */
export const MAX_AUTO_TURNS = 30;

/** How many user turns an execution spans. With `auto` it lasts until the skill's job is done or dropped. */
export type RunSpan = number | 'auto';

/** Who stopped a call from running. The reason is the user's own words or the rule's message, and may be empty. */
export interface CallBlock {
  readonly by: 'user' | 'permission' | 'hook' | 'client';
  readonly reason: string;
}

/** Failures that the agent's client reports in its own words. A `cancelled` call never ran, because one beside it failed. */
export type CallFailure =
  'unknown-agent' | 'unknown-skill' | 'unknown-tool' | 'no-file' | 'too-large' | 'timeout' | 'cancelled';

/**
 * `outage` is an API error, a lost connection or a usage limit. `omitted` marks steps that were not stored.
 * `user-command` is a shell command that the user ran, or its output.
 */
export type RunEvent = 'compaction' | 'interrupt' | 'outage' | 'omitted' | 'user-command';

/** `agent` names the sub-agent that took the step. It is absent for the thread that loaded the skill. */
export type Step = { readonly agent?: string } & (
  | { readonly kind: 'say'; readonly text: string }
  | {
      readonly kind: 'tool';
      readonly name: string;
      readonly input: Json;
      readonly output: string;
      readonly failed: boolean;
      /** Absent for a call that Esc stopped while it ran: an `interrupt` event follows that. */
      readonly blocked?: CallBlock;
      readonly failure?: CallFailure;
      readonly exitCode?: number;
    }
  /** A message from the user after the request: a later turn, or with `midRun`, words sent while the model worked. */
  | { readonly kind: 'user'; readonly text: string; readonly midRun?: true }
  /** What a background agent, a background command, a teammate or a hook reported. */
  | { readonly kind: 'report'; readonly text: string }
  /** `automatic` is set on a compaction that the user did not ask for. */
  | { readonly kind: 'event'; readonly event: RunEvent; readonly text: string; readonly automatic?: true }
);

/** `handedTo` is the invocation of another skill that was in charge of the step. That skill's run reports the step. */
export type RunStep = Step & { readonly handedTo?: string };

export interface Tokens {
  readonly input: number;
  readonly output: number;
  readonly cacheRead: number;
  readonly cacheWrite: number;
}

export const NO_TOKENS: Tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

export function addTokens(a: Tokens, b: Tokens): Tokens {
  return {
    input: a.input + b.input,
    output: a.output + b.output,
    cacheRead: a.cacheRead + b.cacheRead,
    cacheWrite: a.cacheWrite + b.cacheWrite,
  };
}

/**
 * `error` is an API error, or a trial's crash or time-out. `running` may still grow and is not graded yet.
 * `unfinished` stops without a closing reply and has been quiet for too long to be running.
 */
export type RunEnding = 'completed' | 'interrupted' | 'error' | 'running' | 'unfinished';

/** What happened once a skill was loaded, in the history or in a trial. It is redacted, and never holds the skill's text. */
export interface Execution {
  /** The id of its invocation or trial. */
  readonly id: string;
  readonly at: number;
  /** The user's message that led to it. */
  readonly request: string;
  /** Who wrote `request`, if not the user. */
  readonly requestBy?: 'timer' | 'teammate' | 'notification';
  /** The end of the exchange before the request. */
  readonly before?: string;
  readonly steps: readonly RunStep[];
  readonly model: string | null;
  /** The tokens of the whole execution, including its sub-agents and the skills that it loaded. */
  readonly tokens: Tokens;
  /** Spent before another skill took over. Unlike `tokens`, these can be added up across skills. */
  readonly ownTokens: Tokens;
  readonly durationMs: number;
  readonly ended: RunEnding;
  /** The user's message after it. */
  readonly next: string | null;
  /** The git branch that it started on. */
  readonly branch: string | null;
  /** What went wrong in it. Finding that takes the skill's text, so it is added only where it is needed. */
  readonly incidents?: readonly Incident[];
}
