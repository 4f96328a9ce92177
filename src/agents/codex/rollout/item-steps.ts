import { asRecord, asText, type Json, parseJson } from '../../../core/base/json.ts';
import { isDiff } from '../../../core/base/strings.ts';
import type { Turn } from '../../../core/domain/turn.ts';
import { MAX_TEXT, OUTPUT_LIMITS, type TurnStepsBuilder } from '../../turn-steps.ts';
import type { ThreadFacts } from './event.ts';
import type { JoinedCall, TurnItem } from './turn-calls.ts';

/** Agents' reports and the user's answers exist nowhere else. */
const KEPT_WHOLE = new Set(['wait_agent', 'close_agent', 'request_user_input']);

/** `name` is a thread's id, or in newer versions a path, which is unique only among one parent's sub-agents. */
export function linkThread(name: string, parent: string | null = null): string {
  return `codex ${name.startsWith('/') ? `${parent} ` : ''}${name}`;
}

function chooseOutputLimit({ name }: JoinedCall, output: string, failed: boolean): number {
  if (KEPT_WHOLE.has(name)) return MAX_TEXT;
  const limit = name.startsWith('apply_patch')
    ? OUTPUT_LIMITS.edit
    : isDiff(output)
      ? OUTPUT_LIMITS.diff
      : OUTPUT_LIMITS.usual;
  return Math.max(limit, failed ? OUTPUT_LIMITS.failed : 0);
}

/** The turn's own facts that its steps depend on. */
export interface StepContext {
  readonly thread: ThreadFacts;
  readonly model: string | null;
  readonly cwd: string | null;
}

function addCall(
  steps: TurnStepsBuilder,
  call: JoinedCall,
  id: string,
  load: string | undefined,
  context: StepContext,
): void {
  const { name, at, outcome, endedAt = at } = call;
  const { workdir, ...rest } = call.input;
  const input = workdir && workdir !== context.cwd ? call.input : rest;
  steps.addCall(id, name, input as Json, at, { load });
  if (!outcome) return;
  const spawned = name === 'spawn_agent' ? asRecord(parseJson(outcome.output)) : {};
  const [task, named] = [asText(spawned.agent_id), asText(spawned.task_name)];
  const child = task ?? named;
  const waitsForUser = name === 'request_user_input' || outcome.blocked?.by === 'user';
  steps.addResult(id, outcome, {
    maxOutput: chooseOutputLimit(call, outcome.output, outcome.failed),
    link: child && linkThread(child, context.thread.id),
    waitedMs: waitsForUser ? endedAt - at : 0,
    task: task ?? undefined,
  });
}

/** Stores items as steps. `loadsOf` gives the ids of the attempts that start at an item. */
export function addTurnSteps(
  steps: TurnStepsBuilder,
  items: readonly TurnItem[],
  loadsOf: (item: TurnItem) => readonly string[],
  context: StepContext,
): void {
  for (const [index, item] of items.entries()) {
    const loads = [...loadsOf(item)];
    if (item.kind === 'call') addCall(steps, item, `${index}`, loads.shift(), context);
    else if (item.kind === 'say') steps.addMessage({ kind: 'say', text: item.text });
    else if (item.kind === 'report') steps.addMessage({ kind: 'report', text: item.text, task: item.task });
    // What a sub-agent is told comes from its parent.
    else if (item.kind === 'prompt' && context.thread.agent) steps.addMessage({ kind: 'report', text: item.text });
    else if (item.kind === 'prompt') steps.addMessage({ kind: 'user', text: item.text, midRun: true });
    else if (item.kind === 'user-command') steps.addEvent('user-command', item.text);
    else if (item.kind === 'error') steps.addEvent('outage', item.text);
    else if (item.kind === 'interrupt') steps.addEvent('interrupt', 'The user stopped the run.');
    // The user's /compact is a turn of its own, which is not stored.
    else if (item.kind === 'compaction') steps.addEvent('compaction', 'The conversation was compacted.', true);
    else if (item.kind === 'tokens')
      steps.addTokens(
        `${index}`,
        item.tokens,
        { at: item.at, model: context.model, fast: false, cacheWrite1h: 0 },
        true,
      );
    for (const load of loads) steps.addLoad({ load });
  }
}

/** Old versions record no start and no end of a turn, which then ends with a reply. */
export function findTurnEnd(items: readonly TurnItem[], recordsEnd: boolean): Turn['last'] {
  let last: Turn['last'] = 'silent';
  let hasSpokenLast = false;
  for (const item of items) {
    if (item.kind === 'say' || item.kind === 'call') hasSpokenLast = item.kind === 'say';
    if (item.kind === 'say') last = (item.phase ? item.phase === 'closing' : !recordsEnd) ? 'replied' : 'working';
    else if (item.kind === 'call') last = 'working';
    else if (item.kind === 'interrupt') last = 'interrupted';
    else if (item.kind === 'error') last = 'error';
    // Most versions do not record why a request failed, and just end the turn.
    else if (item.kind === 'complete' && last === 'silent') last = 'error';
    else if (item.kind === 'complete' && last === 'working' && hasSpokenLast) last = 'replied';
  }
  return last;
}
