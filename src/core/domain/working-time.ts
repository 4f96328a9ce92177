import { MINUTE } from '../base/time.ts';
import type { ReplyTokens, Turn } from './turn.ts';

/**
 * A command is stopped after ten minutes. A longer silence is a wait that the transcript does not mark, such as a
 * permission prompt or a closed laptop. A sub-agent that works through it has periods of its own.
 */
const MAX_SILENCE_MS = 15 * MINUTE;

export interface WorkPeriod {
  readonly from: number;
  readonly to: number;
}

/** For each of a turn's replies, the time since the one before it, less any wait for the user. */
export function listWorkPeriods(turn: Turn): WorkPeriod[] {
  const { spending, steps, at, lastAt } = turn;
  // Turns stored by the first release have no times for their replies.
  const timeOf = (reply: ReplyTokens, index: number): number =>
    reply.at ?? at + Math.round(((lastAt - at) * (index + 1)) / spending.length);
  let [since, nextStep] = [at, 0];
  let waited = 0;
  return spending.map((reply, index) => {
    const to = Math.max(since, timeOf(reply, index));
    const from = Math.min(to, since + waited);
    waited = steps.slice(nextStep, reply.step + 1).reduce((sum, step) => sum + (step.waitedMs ?? 0), 0);
    [since, nextStep] = [to, Math.max(nextStep, reply.step + 1)];
    return { from: to - from > MAX_SILENCE_MS ? to : from, to };
  });
}

/** The time after `start` that any period covers, so that agents at work side by side count once. */
export function sumWorkPeriods(periods: readonly WorkPeriod[], start: number): number {
  let [total, reached] = [0, start];
  for (const { from, to } of periods.toSorted((a, b) => a.from - b.from)) {
    total += Math.max(0, to - Math.max(from, reached));
    reached = Math.max(reached, to);
  }
  return total;
}
