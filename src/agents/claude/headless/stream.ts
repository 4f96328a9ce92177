import { asArray, asRecord, asText, type Json, parseJson } from '../../../core/base/json.ts';
import { addTokens, NO_TOKENS, type Step, type Tokens } from '../../../core/domain/execution.ts';
import type { ProcessResult } from '../../../core/system/process.ts';
import { parseTokenUsage } from '../transcript/parse-event.ts';
import { describeOutcome } from '../transcript/tool-result.ts';
import type { HeadlessResult } from './client.ts';

/** What a run had loaded at its start. */
export interface RunStart {
  readonly session: string | null;
  readonly model: string | null;
  readonly commands: readonly string[];
  readonly tools: readonly string[];
}

/** What a headless run printed as `stream-json`. */
export interface HeadlessStream {
  /** Null when it ended before it had loaded anything. */
  readonly start: RunStart | null;
  readonly steps: readonly Step[];
  /** The number of replies from the model, without those that Claude Code makes up. */
  readonly replies: number;
  readonly tokens: Tokens;
  /** It ended while waiting to try the API again. */
  readonly retrying: boolean;
  /** When it last heard from the model or a tool, if it ended with no tool running. Null before the first reply. */
  readonly waitingSince: number | null;
  /** Each call that was refused: a command, or else a tool's name. */
  readonly denied: readonly string[];
}

/** A finished `claude -p` process with its parsed output. */
export interface HeadlessRun {
  readonly run: ProcessResult;
  readonly stream: HeadlessStream;
  readonly result: HeadlessResult;
  readonly costUsd: number;
}

type StreamEvent = Record<string, unknown>;

const texts = (value: unknown): string[] => asArray(value).flatMap((item) => asText(item) ?? []);
const contentBlocks = (event: StreamEvent): StreamEvent[] => asArray(asRecord(event.message).content).map(asRecord);

function parseSteps(reply: StreamEvent, results: ReadonlyMap<unknown, StreamEvent>): Step[] {
  const agent = asText(reply.parent_tool_use_id);
  const by = agent === null ? {} : { agent };
  return contentBlocks(reply).flatMap((block): Step[] => {
    const text = block.type === 'text' && asText(block.text);
    if (text) return [{ kind: 'say', text, ...by }];
    if (block.type !== 'tool_use') return [];
    const { content, is_error } = results.get(block.id) ?? {};
    const output = asText(content) ?? texts(asArray(content).map((part) => asRecord(part).text)).join('\n');
    const input = (block.input ?? {}) as Json;
    const name = String(block.name);
    const outcome = describeOutcome(name, { output, failed: is_error === true, record: {} });
    return [{ kind: 'tool', name, input, ...outcome, ...by }];
  });
}

function waitingSince(events: readonly StreamEvent[], answered: ReadonlyMap<unknown, StreamEvent>): number | null {
  const isAtWork = events.flatMap(contentBlocks).some(({ type, id }) => type === 'tool_use' && !answered.has(id));
  const last = events.findLast(({ type }) => type === 'assistant' || type === 'user');
  return isAtWork ? null : Date.parse(asText(last?.timestamp) ?? '') || null;
}

/** Ignores what it does not know, and a last line that was cut short. The stream does not echo `followUps`. */
export function parseHeadlessStream(stdout: string, followUps: readonly string[] = []): HeadlessStream {
  const events = stdout.split('\n').map((line) => asRecord(parseJson(line)));
  // Each turn has a start and a result of its own, with only that turn's usage and refusals.
  const [init, ...laterStarts] = events.filter(({ type, subtype }) => type === 'system' && subtype === 'init');
  const endings = events.filter(({ type }) => type === 'result');
  const isFinished = endings.length > laterStarts.length && endings.every(({ usage }) => usage);
  const replies = events.filter(
    ({ type, message }) => type === 'assistant' && asRecord(message).model !== '<synthetic>',
  );
  const results = new Map(events.flatMap(contentBlocks).map((block) => [block.tool_use_id, block]));
  // A reply comes as one event per block, and each repeats its usage.
  const usages = new Map(
    replies.map(({ message }) => [asRecord(message).id, parseTokenUsage(asRecord(message).usage)]),
  );
  const toSteps = (event: StreamEvent): Step[] => {
    const text = followUps[laterStarts.indexOf(event)];
    if (text !== undefined) return [{ kind: 'user', text }];
    return replies.includes(event) ? parseSteps(event, results) : [];
  };
  const tokens = isFinished ? endings.map(({ usage }) => parseTokenUsage(usage)) : [...usages.values()];
  const start = init && {
    session: asText(init.session_id),
    model: asText(init.model),
    commands: texts(init.slash_commands),
    tools: texts(init.tools),
  };
  return {
    start: start ?? null,
    steps: events.flatMap(toSteps),
    replies: usages.size,
    tokens: tokens.reduce(addTokens, NO_TOKENS),
    retrying:
      events.findLast(({ type, subtype }) => type === 'assistant' || subtype === 'api_retry')?.type === 'system',
    waitingSince: waitingSince(events, results),
    denied: endings
      .flatMap((ending) => asArray(ending.permission_denials))
      .map(asRecord)
      .map(({ tool_name, tool_input }) => asText(asRecord(tool_input).command) ?? String(tool_name)),
  };
}
