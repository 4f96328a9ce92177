import type { Json } from '../core/base/json.ts';
import { truncateMiddle, truncationMarker } from '../core/base/strings.ts';
import type { Tokens } from '../core/domain/execution.ts';
import type { ReplyTokens, Turn, TurnStep } from '../core/domain/turn.ts';
import { type Redact, redactStrings } from '../core/redact/redact.ts';

/** Checks read what the model said and what it passed to tools, so far more of that is stored than of tool output. */
const MAX_TEXT = 100_000;
const MAX_OUTPUT = 2000;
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

type ToolStep = { -readonly [Key in keyof (TurnStep & { kind: 'tool' })]: (TurnStep & { kind: 'tool' })[Key] };
type StepLinks = Pick<TurnStep, 'load' | 'links'>;

/** Collects the steps of a turn, redacted, and within a size limit however long the turn is. */
export class TurnStepsBuilder {
  private readonly steps: TurnStep[] = [];
  private readonly calls = new Map<string, ToolStep>();
  private readonly spending = new Map<string, ReplyTokens>();
  private characters = 0;
  private dropped = 0;

  constructor(private readonly redact: Redact) {}

  redactAndCut(text: string, maxLength: number = MAX_TEXT): string {
    const limit = this.characters > MAX_TURN_TEXT ? SHORT_TEXT : maxLength;
    this.characters += Math.min(text.length, limit);
    if (text.length <= limit) return this.redact(text);
    const margin = text.includes('PRIVATE KEY') ? KEY_MARGIN : MARGIN;
    const cut = truncateMiddle(this.redact(truncateMiddle(text, limit + margin)), limit);
    return cut.replace(/\n\[\.{3} \d+ characters cut \.{3}\]\n/, truncationMarker(text.length - limit));
  }

  private hasRoom(marks: StepLinks = {}): boolean {
    if (this.steps.length < MAX_STEPS || marks.load) return true;
    this.dropped++;
    return false;
  }

  addMessage(kind: 'say' | 'user', text: string): void {
    if (this.hasRoom()) this.steps.push({ kind, text: this.redactAndCut(text) });
  }

  /** Marks where a skill was loaded without a tool call. */
  addLoad(marks: StepLinks): void {
    this.steps.push({ kind: 'load', ...marks });
  }

  addCall(id: string, name: string, input: Json, marks: StepLinks): void {
    if (this.calls.has(id) || !this.hasRoom(marks)) return;
    const cleaned = redactStrings(input, (text) => this.redactAndCut(text));
    const step: ToolStep = { kind: 'tool', name, input: cleaned, output: '', failed: false, ...marks };
    this.calls.set(id, step);
    this.steps.push(step);
  }

  addResult(id: string, output: string, failed: boolean, link: string | null): void {
    const step = this.calls.get(id);
    if (!step) return;
    step.output = this.redactAndCut(output, MAX_OUTPUT);
    step.failed = failed;
    if (link) step.links = [...(step.links ?? []), link];
  }

  /** Links a load to the sub-agent that runs the skill. */
  linkLoad(load: string, link: string): void {
    const index = this.steps.findIndex((step) => step.load === load);
    if (index >= 0) this.steps[index] = { kind: 'load', load, links: [link] };
  }

  /** A reply may be written as several records that each repeat its token usage. The largest value counts, once. */
  addTokens(reply: string, tokens: Tokens, hadSteps: boolean): void {
    const key = this.spending.size < MAX_STEPS || this.spending.has(reply) ? reply : 'beyond';
    const earlier = this.spending.get(key);
    const merge = (field: keyof Tokens): number =>
      key === reply ? Math.max(earlier?.[field] ?? 0, tokens[field]) : (earlier?.[field] ?? 0) + tokens[field];
    this.spending.set(key, {
      step: this.steps.length - (hadSteps ? 1 : 0),
      input: merge('input'),
      output: merge('output'),
      cacheRead: merge('cacheRead'),
      cacheWrite: merge('cacheWrite'),
    });
  }

  finish(): Pick<Turn, 'steps' | 'spending'> {
    const note: TurnStep[] =
      this.dropped > 0 ? [{ kind: 'user', text: `[... ${this.dropped} further steps not stored ...]` }] : [];
    return { steps: [...this.steps, ...note], spending: [...this.spending.values()] };
  }
}
