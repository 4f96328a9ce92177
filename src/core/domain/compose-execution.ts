import { MINUTE } from '../base/time.ts';
import { addTokens, type Execution, NO_TOKENS, type RunEnding, type RunSpan, type RunStep } from './execution.ts';
import { type ModelSpending, sumSpendingByModel } from './spending.ts';
import type { ReplyTokens, Turn, TurnStep } from './turn.ts';

/** A turn that has been quiet for this long is no longer running. Builds and permission prompts can take a while. */
const QUIET_MS = 30 * MINUTE;

export interface StoredTurn extends Turn {
  readonly id: string;
}

export interface TurnSource {
  /** The turn that the user's next prompt started. */
  after(turn: StoredTurn): StoredTurn | null;
  /** The turns of the sub-agents that these links lead to. */
  linked(links: readonly string[]): StoredTurn[];
}

export interface ExecutionStart {
  readonly id: string;
  readonly at: number;
  readonly model: string | null;
  readonly turn: StoredTurn;
}

/** An execution from the history, as opposed to a trial's. */
export interface PastExecution extends Execution {
  /** `ownTokens` by model. */
  readonly ownSpending: readonly ModelSpending[];
  /** The time of the skill's own part, without waits for the user. It can be added up across skills. */
  readonly workMs: number;
  /** The invocation of another skill that was in charge at the end. The ending and `next` are that run's to report. */
  readonly handedTo?: string;
}

function isLoad(step: TurnStep): boolean {
  return step.load !== undefined && !(step.kind === 'tool' && step.failed);
}

function findEnding(turn: Turn, followed: boolean, recent: boolean): RunEnding {
  if (turn.last === 'interrupted' || turn.last === 'error') return turn.last;
  // Esc before any reply leaves no marker, only the next prompt.
  if (followed) return turn.last === 'silent' ? 'interrupted' : 'completed';
  if (turn.last === 'replied') return 'completed';
  return recent ? 'running' : 'unfinished';
}

/** The execution that starts at an invocation and spans `turns` user turns. Null if its start is not in the turn. */
export function composeExecution(
  start: ExecutionStart,
  source: TurnSource,
  span: RunSpan,
  now: number,
): PastExecution | null {
  const turns = span === 'auto' ? 1 : span;
  const first = start.turn.steps.findIndex((step) => step.load === start.id);
  if (first < 0) return null;

  const steps: RunStep[] = [];
  const ownReplies: ReplyTokens[] = [];
  const visited = new Set<string>();
  const agents: Turn[] = [];
  let [tokens, ownTokens, lastAt] = [NO_TOKENS, NO_TOKENS, start.at];

  /** `own` is whether the skill is still in charge as the walk starts. */
  const walk = (turn: StoredTurn, from: number, own: boolean, agent: string | null): void => {
    visited.add(turn.id);
    lastAt = Math.max(lastAt, turn.lastAt);
    const handover = turn.steps.findIndex((step, index) => index >= from && step.load !== start.id && isLoad(step));
    const ownUntil = own ? (handover < 0 ? Number.POSITIVE_INFINITY : handover) : -1;
    const ownFrom = turn === start.turn ? first + 1 : 0;
    for (const spent of turn.spending.filter(({ step }) => step >= from)) {
      tokens = addTokens(tokens, spent);
      if (spent.step < ownFrom || spent.step > ownUntil) continue;
      ownTokens = addTokens(ownTokens, spent);
      ownReplies.push({ model: start.model ?? undefined, ...spent });
    }
    turn.steps.slice(from).forEach(({ load, links, ...step }, offset) => {
      // The call that loaded the skill is left out, so that an execution reads the same by every route.
      if (step.kind !== 'load' && load !== start.id) steps.push(agent === null ? step : { ...step, agent });
      for (const child of links ? source.linked(links) : []) {
        if (visited.has(child.id)) continue;
        agents.push(child);
        walk(child, 0, from + offset < ownUntil, child.agent ?? 'agent');
      }
    });
  };

  let last = start.turn;
  walk(last, first, true, null);
  let next = source.after(last);
  let spanned = 1;
  for (; spanned < turns && next && !visited.has(next.id); spanned++) {
    steps.push({ kind: 'user', text: next.request });
    last = next;
    walk(last, 0, false, null);
    next = source.after(last);
  }

  const recent = now - lastAt < QUIET_MS;
  // A typed skill that forks is carried out by its sub-agent alone.
  const forked = last === start.turn && last.last === 'silent' && last.steps[first]?.links ? agents[0] : undefined;
  const ended = findEnding(forked ?? last, !forked && next !== null, recent);
  const agentAtWork = agents.some((turn) => findEnding(turn, false, recent) === 'running');
  const moreToCome = ended === 'completed' && next === null && (agentAtWork || (recent && spanned < turns));
  return {
    id: start.id,
    at: start.at,
    request: start.turn.request,
    steps,
    model: start.model,
    tokens,
    ownTokens,
    ownSpending: sumSpendingByModel(ownReplies),
    workMs: lastAt - start.at,
    ...(start.turn.before !== undefined && { before: start.turn.before }),
    durationMs: lastAt - start.at,
    ended: moreToCome ? 'running' : ended,
    next: next?.request ?? null,
    branch: start.turn.branch,
  };
}
