import { asCount, asRecord } from '../../../core/base/json.ts';
import type { Turn } from '../../../core/domain/turn.ts';
import type { TurnStepsBuilder } from '../../turn-steps.ts';
import type { TranscriptEvent } from './event.ts';
import { toolOutputLimit } from './output-limits.ts';
import { parseTokenUsage } from './parse-event.ts';
import { describeOutcome, findBackgroundTask, type ToolResult } from './tool-result.ts';

/** These return when the user has answered. */
const WAITS_FOR_USER = new Set(['AskUserQuestion', 'ExitPlanMode']);

type Reply = TranscriptEvent & { kind: 'reply' };

/** Follows how a turn is going, and stores its results, events and tokens once `capturing` is set. */
export class TurnWork {
  last: Turn['last'] = 'silent';
  /** Whether steps are being stored, because they are part of an execution. */
  capturing = false;
  /** The last thing that the model said, whether it is stored or not. */
  closingText = '';
  private retrying = false;
  private justRefused = false;

  constructor(private readonly steps: TurnStepsBuilder) {}

  get hasEnded(): boolean {
    return this.last !== 'silent' && this.last !== 'working';
  }

  startReply({ state }: Reply): void {
    [this.last, this.retrying, this.justRefused] = [state, false, false];
  }

  addText(text: string): void {
    if (this.last !== 'error') this.closingText = text;
    if (!this.capturing) return;
    if (this.last === 'error') this.steps.addEvent('outage', text);
    else this.steps.addMessage({ kind: 'say', text });
  }

  endReply({ id, usage, model, blocks }: Reply, { uuid, at }: { readonly uuid: string; readonly at: number }): void {
    if (!this.capturing) return;
    const { cache_creation, speed } = asRecord(usage);
    const cacheWrite1h = asCount(asRecord(cache_creation).ephemeral_1h_input_tokens);
    const facts = { at, model, fast: speed === 'fast', cacheWrite1h };
    this.steps.addTokens(id ?? uuid, parseTokenUsage(usage), facts, blocks.length > 0);
  }

  addResult(result: ToolResult, link: string | null, at: number): void {
    const call = this.steps.findCall(result.id);
    if (!call) return;
    const outcome = describeOutcome(call.name, result);
    const refused = outcome.blocked?.by === 'user';
    this.justRefused ||= refused;
    const waitedMs = refused || WAITS_FOR_USER.has(call.name) ? Math.max(0, at - call.at) : 0;
    this.steps.addResult(result.id, outcome, {
      maxOutput: toolOutputLimit(call.name, result.failed, outcome.output, call.step.input),
      link,
      waitedMs,
      task: findBackgroundTask(result),
    });
  }

  /** A later prompt in a turn is from the agent that started this one, and so is what a sub-agent is told in mid-run. */
  addMessage(event: TranscriptEvent & { kind: 'prompt' | 'aside' | 'report' }, inSubAgent: boolean): void {
    if (!this.capturing) return;
    const { text } = event;
    if (event.kind === 'aside' && !inSubAgent) this.steps.addMessage({ kind: 'user', text, midRun: true });
    else this.steps.addMessage({ kind: 'report', text, task: (event.kind === 'report' && event.task) || undefined });
  }

  addCompaction(automatic: boolean): void {
    if (this.capturing) this.steps.addEvent('compaction', 'The conversation was compacted.', automatic);
  }

  addUserCommand(text: string): void {
    if (this.capturing) this.steps.addEvent('user-command', text);
  }

  /** Most retries succeed and leave no mark. Requests are also made between turns, such as for a title. */
  addRetry(): void {
    this.retrying = !this.hasEnded;
  }

  addInterrupt(): void {
    // Esc while the API is down is about the outage. After a refusal, the marker is part of that refusal.
    this.finish();
    if (this.last === 'error') return;
    this.last = 'interrupted';
    if (this.capturing && !this.justRefused) this.steps.addEvent('interrupt', 'The user stopped the run.');
  }

  /** Esc before any reply leaves no marker. It puts the prompt back, to be edited and sent again. */
  abandon(): void {
    if (this.last === 'silent') this.last = 'interrupted';
  }

  finish(): void {
    if (!this.retrying) return;
    [this.last, this.retrying] = ['error', false];
    if (this.capturing) this.steps.addEvent('outage', 'A request to the API failed, and no retry succeeded.');
  }
}
