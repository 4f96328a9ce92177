import type { Json } from '../core/base/json.ts';
import { truncateMiddle } from '../core/base/strings.ts';
import { startsTask } from '../core/domain/background-tasks.ts';
import type { RunEvent, Tokens } from '../core/domain/execution.ts';
import type { ReplyTokens, Turn, TurnStep } from '../core/domain/turn.ts';
import { type Redact, redactStrings } from '../core/redact/redact.ts';

/** Checks read what the model said and what it passed to tools, so far more of that is stored than of tool output. */
export const MAX_TEXT = 100_000;
/** How many characters of a call's output are stored. A review or a commit is judged against the diff that it saw. */
export const OUTPUT_LIMITS = {
  usual: 2000,
  failed: 4000,
  diff: 8000,
  lookup: 800,
  edit: 300,
  reference: 20_000,
} as const;
/**
 * After this many characters in a turn, every further text is cut short. After this many steps, only loads are stored.
 */
const MAX_TURN_TEXT = 8_000_000;
const MAX_STEPS = 50_000;
const SHORT_TEXT = 300;
/**
 * How far beyond a cut the text is redacted, so that a secret that spans the cut is still found. Private keys are long.
 */
const MARGIN = 1000;
const KEY_MARGIN = 40_000;
/** No text packs this many characters into a token. A short reply tells too little. */
const MAX_CHARACTERS_PER_TOKEN = 12;
const MIN_TELLING_LENGTH = 200;

type ToolStep = { -readonly [Key in keyof (TurnStep & { kind: 'tool' })]: (TurnStep & { kind: 'tool' })[Key] };
type StepLinks = Pick<TurnStep, 'load' | 'links'>;

export type CallOutcome = Pick<ToolStep, 'output' | 'failed' | 'blocked' | 'failure' | 'exitCode'>;

interface ResultMarks extends Pick<TurnStep, 'task'> {
  readonly maxOutput: number;
  readonly link: string | null;
  readonly waitedMs: number;
}

/** What a reply's price and time depend on, apart from its tokens. */
export interface ReplyFacts {
  readonly at: number;
  readonly model: string | null;
  readonly fast: boolean;
  readonly cacheWrite1h: number;
}

/** Collects the steps of a turn, redacted, and within a size limit however long the turn is. */
export class TurnStepsBuilder {
  private readonly steps: TurnStep[] = [];
  private readonly calls = new Map<string, { readonly step: ToolStep; readonly name: string; readonly at: number }>();
  private readonly spending = new Map<string, { readonly tokens: ReplyTokens; readonly length: number }>();
  /** The characters that the model has written since its tokens were last added. */
  private written = 0;
  private characters = 0;
  private dropped = 0;

  constructor(private readonly redact: Redact) {}

  redactAndCut(text: string, maxLength: number = MAX_TEXT): string {
    const limit = this.characters > MAX_TURN_TEXT ? SHORT_TEXT : maxLength;
    this.characters += Math.min(text.length, limit);
    if (text.length <= limit) return this.redact(text);
    const margin = text.includes('PRIVATE KEY') ? KEY_MARGIN : MARGIN;
    return truncateMiddle(this.redact(truncateMiddle(text, limit + margin)), limit, text.length);
  }

  private hasRoom(marks: StepLinks = {}): boolean {
    if (this.steps.length < MAX_STEPS || marks.load) return true;
    this.dropped++;
    return false;
  }

  addMessage(step: TurnStep & { readonly kind: 'say' | 'user' | 'report' }): void {
    if (step.kind === 'say') this.written += step.text.length;
    if (this.hasRoom()) this.steps.push({ ...step, text: this.redactAndCut(step.text) });
  }

  addEvent(event: RunEvent, text: string, automatic = false): void {
    if (!this.hasRoom()) return;
    this.steps.push({
      kind: 'event',
      event,
      text: this.redactAndCut(text, SHORT_TEXT),
      ...(automatic && { automatic }),
    });
  }

  /** Marks where a skill was loaded without a tool call. */
  addLoad(marks: StepLinks): void {
    this.steps.push({ kind: 'load', ...marks });
  }

  addCall(id: string, name: string, input: Json, at: number, marks: StepLinks): void {
    if (this.calls.has(id) || !this.hasRoom(marks)) return;
    const cleaned = redactStrings(input, (text) => {
      this.written += text.length;
      return this.redactAndCut(text);
    });
    const step: ToolStep = {
      kind: 'tool',
      name,
      input: cleaned,
      output: '',
      failed: false,
      load: marks.load,
      links: marks.links,
    };
    this.calls.set(id, { step, name, at });
    this.steps.push(step);
  }

  findCall(id: string): { readonly step: Readonly<ToolStep>; readonly name: string; readonly at: number } | undefined {
    return this.calls.get(id);
  }

  hasStarted(task: string): boolean {
    return this.steps.some((step) => startsTask(step, task));
  }

  addResult(
    id: string,
    { output, failed, blocked, failure, exitCode }: CallOutcome,
    { maxOutput, link, waitedMs, task }: ResultMarks,
  ): void {
    const step = this.calls.get(id)?.step;
    if (!step) return;
    step.failed = failed;
    if (failure) step.failure = failure;
    if (exitCode !== undefined) step.exitCode = exitCode;
    step.output = this.redactAndCut(output, maxOutput);
    if (blocked) step.blocked = { by: blocked.by, reason: this.redactAndCut(blocked.reason) };
    if (task) step.task = task;
    if (waitedMs > 0) step.waitedMs = waitedMs;
    if (link) step.links = [...(step.links ?? []), link];
  }

  /** Links a load to the sub-agent that runs the skill. */
  linkLoad(load: string, link: string): void {
    const index = this.steps.findIndex((step) => step.load === load);
    if (index >= 0) this.steps[index] = { kind: 'load', load, links: [link] };
  }

  /** A reply may be written as several records that each repeat its token usage. The largest value counts, once. */
  addTokens(reply: string, tokens: Tokens, { at, model, fast, cacheWrite1h }: ReplyFacts, hadSteps: boolean): void {
    const key = this.spending.size < MAX_STEPS || this.spending.has(reply) ? reply : 'beyond';
    const known = this.spending.get(key);
    const earlier = known?.tokens;
    const merge = (field: keyof Tokens): number =>
      key === reply ? Math.max(earlier?.[field] ?? 0, tokens[field]) : (earlier?.[field] ?? 0) + tokens[field];
    const [output, length] = [merge('output'), (known?.length ?? 0) + this.written];
    const merged: ReplyTokens = {
      step: this.steps.length - (hadSteps ? 1 : 0),
      input: merge('input'),
      output,
      cacheRead: merge('cacheRead'),
      cacheWrite: merge('cacheWrite'),
      at,
      model: model ?? undefined,
      fast: fast || earlier?.fast,
      cacheWrite1h: Math.max(earlier?.cacheWrite1h ?? 0, cacheWrite1h) || undefined,
      lowOutput: length > Math.max(MIN_TELLING_LENGTH, output * MAX_CHARACTERS_PER_TOKEN) || undefined,
    };
    this.spending.set(key, { tokens: merged, length });
    this.written = 0;
  }

  finish(): Pick<Turn, 'steps' | 'spending'> {
    const text = `[... ${this.dropped} further steps not stored ...]`;
    const note: TurnStep[] = this.dropped > 0 ? [{ kind: 'event', event: 'omitted', text }] : [];
    const spending = Array.from(this.spending.values(), ({ tokens }) => tokens);
    return { steps: [...this.steps, ...note], spending };
  }
}
