import { findTool } from '../../agents/registry/tools.ts';
import { isRecord, type Json } from '../../core/base/json.ts';
import { isDiff, truncateMiddle } from '../../core/base/strings.ts';
import type { Execution, Step } from '../../core/domain/execution.ts';

/** About 40,000 tokens. A longer run is shortened towards this. */
const TARGET_LENGTH = 120_000;
/** Still fits a context of 200,000 tokens. */
const MAX_LENGTH = 500_000;
/** The length of the marker that replaces cut text. A shorter cut would save nothing. */
const MARK_LENGTH = 40;
/** The least that is kept of the request and the closing reply, which most assertions are about. */
const MIN_MAIN_MESSAGE = 20_000;

type ToolStep = Step & { readonly kind: 'tool' };

/** How many characters are kept of each kind of text. */
interface Limits {
  /** What a read or a search returned. */
  readonly lookup: number;
  readonly output: number;
  readonly input: number;
  /** What an edit or a write put in a file. */
  readonly change: number;
  /** Messages, agents' reports and diffs. */
  readonly message: number;
}

/** From no cuts to the deepest. */
function* limitsToTry(): Generator<Limits> {
  const whole = Number.POSITIVE_INFINITY;
  yield { lookup: whole, output: whole, input: whole, change: whole, message: whole };
  const orNone = (size: number): number => (size < 60 ? 0 : Math.floor(size));
  for (let size = 64_000; size > 10; size = Math.floor(size * 0.7)) {
    yield {
      lookup: orNone(size / 8),
      output: orNone(size),
      input: Math.max(120, size * 2),
      change: Math.max(120, size * 6),
      message: Math.max(200, size * 12),
    };
  }
}

function truncate(text: string, limit: number): string {
  return text.length > limit + MARK_LENGTH ? truncateMiddle(text, limit).trim() : text;
}

/** Each value is cut by itself, so that a file's content never pushes out its path. */
export function formatToolInput(input: Json, limit: number): string {
  const shown = (value: unknown): string => truncate(typeof value === 'string' ? value : JSON.stringify(value), limit);
  if (!isRecord(input)) return shown(input);
  return Object.entries(input)
    .map(([key, value]) => `${key}: ${shown(value)}`)
    .join('\n');
}

function chooseOutputLimit({ name, output, failed, blocked }: ToolStep, limits: Limits): number {
  const kind = findTool(name)?.kind;
  if (kind === 'sub-agent' || kind === 'question' || blocked || isDiff(output)) return limits.message;
  return !failed && (kind === 'read' || kind === 'search') ? limits.lookup : limits.output;
}

function renderCall(step: ToolStep, by: string, mark: string, limits: Limits): string {
  const kind = findTool(step.name)?.kind;
  const input = formatToolInput(step.input, kind === 'edit' || kind === 'write' ? limits.change : limits.input);
  const result = step.blocked ? `not run, stopped by the ${step.blocked.by}` : step.failed ? 'failed' : 'result';
  const output = truncate(step.output, chooseOutputLimit(step, limits));
  return `${mark} tool ${step.name}${by}\n${input}\n${mark} ${result}\n${output}`;
}

function nameSpeaker(step: Exclude<Step, ToolStep>): string {
  if (step.kind === 'user') return step.midRun ? 'user, while the assistant worked' : 'user';
  if (step.kind === 'event') return `event: ${step.event}`;
  return step.kind === 'say' ? 'assistant' : 'report from a background task or hook';
}

function renderSteps(steps: readonly Step[], mark: string, limits: Limits): string[] {
  const agents = [...new Set(steps.flatMap(({ agent }) => agent ?? []))];
  const closing = steps.findLast(({ kind, agent }) => kind === 'say' && agent === undefined);
  return steps.map((step) => {
    const by = step.agent === undefined ? '' : ` (sub-agent ${agents.indexOf(step.agent) + 1})`;
    if (step.kind === 'tool') return renderCall(step, by, mark, limits);
    const limit = step === closing ? Math.max(limits.message, MIN_MAIN_MESSAGE) : limits.message;
    return `${mark} ${nameSpeaker(step)}${by}\n${truncate(step.text, limit)}`;
  });
}

function shorten(render: (limits: Limits) => string[], targetLength: number): string | null {
  let text = '';
  for (const limits of limitsToTry()) {
    text = render(limits).join('\n');
    if (text.length <= targetLength) break;
  }
  return text.length <= MAX_LENGTH ? text : null;
}

/**
 * The execution as a judge reads it, each part headed by `mark`. Every step stays, and every cut is marked.
 * Null when even the deepest cuts leave it too long.
 */
export function formatJudgeTranscript(
  { before, request, requestBy, steps, ended }: Execution,
  mark: string,
  targetLength: number = TARGET_LENGTH,
): string | null {
  return shorten(
    (limits) => [
      ...(before ? [`${mark} earlier exchange, for context only\n${before}`] : []),
      `${mark} ${requestBy ?? 'user'}\n${truncate(request, Math.max(limits.message, MIN_MAIN_MESSAGE))}`,
      ...renderSteps(steps, mark, limits),
      `${mark} ended: ${ended}`,
    ],
    targetLength,
  );
}

/** Like `formatJudgeTranscript`, for steps alone. */
export function formatJudgeSteps(steps: readonly Step[], mark: string, targetLength: number): string | null {
  return shorten((limits) => renderSteps(steps, mark, limits), targetLength);
}
