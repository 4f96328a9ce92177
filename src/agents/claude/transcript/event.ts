import type { Json } from '../../../core/base/json.ts';
import type { Turn } from '../../../core/domain/turn.ts';
import type { ToolResult } from './tool-result.ts';

export type ReplyBlock =
  | { readonly kind: 'text'; readonly text: string }
  | { readonly kind: 'call'; readonly id: string; readonly name: string; readonly input: Json };

/** What one record of a transcript means. */
export type TranscriptEvent =
  | { readonly kind: 'prompt'; readonly text: string; readonly by?: Turn['promptBy'] }
  /** `line` is all that the user typed, which for `/a /b` names both skills. */
  | {
      readonly kind: 'typed';
      readonly name: string;
      readonly args: string;
      readonly line: string;
      readonly by?: Turn['promptBy'];
    }
  | { readonly kind: 'preload'; readonly name: string; readonly body: string }
  /** Text that Claude Code put into the conversation, which may be the body of a skill. */
  | { readonly kind: 'injected'; readonly text: string; readonly toolUseId: string | null }
  /** A built-in command, or a typed skill that then fails to load. */
  | { readonly kind: 'local'; readonly name: string }
  | { readonly kind: 'local-output'; readonly error: string | null; readonly forkedAgent: string | null }
  | { readonly kind: 'interrupt' }
  /** Words that the user sent while the model worked. */
  | { readonly kind: 'aside'; readonly text: string }
  /** From a background task, a teammate or a hook. `task` is the id by which the call that started it knows it. */
  | { readonly kind: 'report'; readonly text: string; readonly task: string | null }
  /** A shell command that the user ran with `!`, or its output. */
  | { readonly kind: 'user-command'; readonly text: string }
  | { readonly kind: 'compaction'; readonly automatic: boolean }
  /** A request to the API failed and is about to be sent again. */
  | { readonly kind: 'retry' }
  | {
      readonly kind: 'reply';
      readonly id: string | null;
      readonly model: string | null;
      /** The canonical name of the skill that Claude Code credits this reply to. */
      readonly skill: string | null;
      /** As the API gave it. It is read only for replies that are stored. */
      readonly usage: unknown;
      readonly blocks: readonly ReplyBlock[];
      readonly state: 'working' | 'replied' | 'error';
    }
  | { readonly kind: 'results'; readonly results: readonly ToolResult[] }
  | { readonly kind: 'listing'; readonly content: string; readonly names: readonly unknown[] };
