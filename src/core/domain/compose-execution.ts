import { MINUTE } from '../base/time.ts';
import { findReportingTask } from './background-tasks.ts';
import { addTokens, type Execution, MAX_AUTO_TURNS, NO_TOKENS, type RunSpan, type RunStep } from './execution.ts';
import { priceSpending } from './price-tokens.ts';
import { RunCollector, type StoredTurn, type TurnSource } from './run-collector.ts';
import { findEnding } from './run-ending.ts';
import { SkillsInCharge } from './skills-in-charge.ts';
import { type ModelSpending, sumSpendingByModel } from './tokens-by-model.ts';
import { describeBefore, endsOnQuestion } from './turn-exchange.ts';
import { sumWorkPeriods } from './working-time.ts';

/** A turn that has been quiet for this long is no longer running. Builds and permission prompts can take a while. */
const QUIET_MS = 30 * MINUTE;
const MAX_NEXT_REPLY = 200;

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
  /** The opening of the model's reply to `next`, if it spoke before it did anything. */
  readonly nextReply?: string;
}

/** After the closing reply, a compaction or the user's own command prepares the next request. */
function withoutLaterEvents(steps: readonly RunStep[]): RunStep[] {
  const isLater = (step: RunStep): boolean =>
    step.kind === 'event' && (step.event === 'compaction' || step.event === 'user-command');
  return steps.slice(0, steps.findLastIndex((step) => !isLater(step)) + 1);
}

/** The first of `turn` and those after it that the user started. */
function findUserTurn(turn: StoredTurn | null, source: TurnSource): StoredTurn | null {
  let found = turn;
  for (let skipped = 0; found?.promptBy && skipped < MAX_AUTO_TURNS; skipped++) found = source.after(found);
  return found?.promptBy ? null : found;
}

/** With no tokens on record, a run of a model that has no price must still not look free. */
function sumOwnSpending(run: RunCollector, model: string | null): ModelSpending[] {
  const spent = sumSpendingByModel(run.ownReplies, model);
  if (spent.length > 0 || model === null) return spent;
  const nothing = { ...NO_TOKENS, model, fast: false, longPrompt: false, cacheWrite1h: 0, lowOutput: false };
  return priceSpending(nothing) === null ? [nothing] : [];
}

/** The execution that starts at an invocation. Null if its start is not in the turn. */
export function composeExecution(
  start: ExecutionStart,
  source: TurnSource,
  span: RunSpan,
  now: number,
): PastExecution | null {
  const first = start.turn.steps.findIndex((step) => step.load === start.id);
  const load = start.turn.steps[first];
  if (!load) return null;

  const skills = new SkillsInCharge(
    { invocation: start.id, loadedByModel: load.kind === 'tool' },
    span,
    source.readCall,
  );
  const run = new RunCollector(start.id, source);
  run.addTurn(start.turn, first, skills, null);
  const turns = [start.turn];
  let [last, next, userTurns] = [start.turn, source.after(start.turn), 1];
  while (next && !run.visited.has(next.id) && skills.owner !== null && turns.length < MAX_AUTO_TURNS) {
    const byUser = next.promptBy === undefined;
    if ((byUser && userTurns === span) || !skills.takeTurn(turns, next, run.awaited.count > 0)) break;
    if (byUser) {
      userTurns++;
      run.addStep({ kind: 'user', text: next.request }, skills.owner);
    } else if (findReportingTask(next) === undefined) run.addStep({ kind: 'report', text: next.request }, skills.owner);
    run.addTurn(next, 0, skills, null);
    turns.push(next);
    [last, next] = [next, source.after(next)];
  }

  const { owner } = skills;
  if (next && owner !== null && turns.length === MAX_AUTO_TURNS) {
    run.addStep(
      { kind: 'event', event: 'omitted', text: `[... turns after the ${MAX_AUTO_TURNS}th are left out ...]` },
      owner,
    );
  }
  const steps = last.last === 'working' ? run.steps : withoutLaterEvents(run.steps);
  steps.push(...run.findLateReports(next, owner));
  const lastAt = Math.max(start.at, run.lastAt);
  const recent = now - lastAt < QUIET_MS;
  // A typed skill that forks is carried out by its sub-agent alone.
  const forked = last === start.turn && last.last === 'silent' && load.links ? run.agents[0] : undefined;
  // With no owner, the job ended in mid-turn. How the turn ended, and what the user said then, is about later work.
  const ended = owner === null ? 'completed' : findEnding(forked ?? last, !forked && next !== null, recent);
  const agentAtWork =
    (recent && run.awaited.count > 0) || run.agents.some((turn) => findEnding(turn, false, recent) === 'running');
  const awaitsUser = recent && (span === 'auto' ? skills.hasWorkAhead && endsOnQuestion(last) : userTurns < span);
  const moreToCome = owner !== null && ended === 'completed' && next === null && (agentAtWork || awaitsUser);
  // Its last reply only said that it was waiting for its agents.
  const leftWaiting = owner !== null && ended === 'completed' && next === null && run.awaited.count > 0;
  const before = start.turn.before ?? describeBefore(source.before(start.turn), start.turn);
  const nextByUser = owner === null ? null : findUserTurn(next, source);
  const reply = nextByUser?.steps[0];
  return {
    id: start.id,
    at: start.at,
    request: start.turn.request,
    ...(start.turn.promptBy && { requestBy: start.turn.promptBy }),
    ...(before !== undefined && { before }),
    steps,
    model: start.model,
    tokens: run.tokens,
    ownTokens: run.ownReplies.reduce(addTokens, NO_TOKENS),
    ownSpending: sumOwnSpending(run, start.model),
    durationMs: lastAt - start.at,
    workMs: sumWorkPeriods(run.ownPeriods, start.at),
    ended: moreToCome ? 'running' : leftWaiting ? 'unfinished' : ended,
    ...(owner !== null && owner !== start.id && { handedTo: owner }),
    next: nextByUser?.request ?? null,
    ...(reply?.kind === 'say' && { nextReply: reply.text.slice(0, MAX_NEXT_REPLY) }),
    branch: start.turn.branch,
  };
}
