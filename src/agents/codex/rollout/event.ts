import type { Tokens } from '../../../core/domain/execution.ts';
import type { CallOutcome } from '../../turn-steps.ts';

/** What a rollout's first record says of its thread. */
export interface ThreadFacts {
  readonly id: string;
  readonly cwd: string | null;
  readonly version: string | null;
  readonly branch: string | null;
  /** Set for a sub-agent. `name` is the path by which newer versions address it. */
  readonly agent: { readonly role: string; readonly parent: string | null; readonly name: string | null } | null;
  readonly isFork: boolean;
  /** For a fork that copies nothing: the thread that holds its earlier history. */
  readonly base: string | null;
  /** The records before this one are copies of its parent's. */
  readonly firstOwnOrdinal: number;
}

/** A tool call, in the form in which it is stored, apart from a patch and a script, which are split later. */
export interface CallEvent {
  readonly kind: 'call';
  readonly id: string;
  readonly name: string;
  readonly input: Readonly<Record<string, unknown>>;
  /** Set where the record holds the result too: the client's own report of a command or a patch that has ended. */
  readonly outcome?: CallOutcome;
}

/** One record of a rollout, whichever version of Codex wrote it. */
export type RolloutEvent =
  | { readonly kind: 'thread'; readonly facts: ThreadFacts }
  | { readonly kind: 'start'; readonly turn: string | null }
  | { readonly kind: 'context'; readonly model: string | null; readonly cwd: string | null }
  | { readonly kind: 'listing'; readonly text: string }
  | { readonly kind: 'prompt'; readonly text: string }
  | { readonly kind: 'user-command' | 'error'; readonly text: string }
  /** Sent to the model as the user's. It is the request only where no `prompt` is recorded. */
  | { readonly kind: 'input'; readonly text: string }
  | { readonly kind: 'say'; readonly text: string; readonly phase: 'closing' | 'working' | null }
  | { readonly kind: 'report'; readonly text: string; readonly task: string | undefined }
  | { readonly kind: 'typed'; readonly name: string; readonly file: string; readonly text: string }
  | CallEvent
  | { readonly kind: 'result'; readonly id: string; readonly text: string }
  /** `total` runs through the thread, and tells a new reply from a repeated record. */
  | { readonly kind: 'tokens'; readonly total: number; readonly tokens: Tokens }
  | { readonly kind: 'compaction' | 'interrupt' | 'complete' };

export type TimedEvent = RolloutEvent & { readonly at: number };
