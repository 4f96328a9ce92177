import { findReportingTask, startsTask } from './background-tasks.ts';
import type { CallEffect, JobProgress, ReadCallEffect } from './job-progress.ts';
import type { Turn } from './turn.ts';
import { describeExchange, type TurnExchange } from './turn-exchange.ts';

/** How many calls at the start of a turn are read for signs that it takes up the earlier work. */
const OPENING_CALLS = 3;

const listCalls = (turn: Turn) => turn.steps.filter((step) => step.kind === 'tool');

/** After Esc, an outage or a crash. A message that does none of this has dropped the job. */
function resumesWork(job: JobProgress, turn: Turn, exchange: TurnExchange, sameTarget: boolean): boolean {
  if (exchange.agrees || exchange.repeats) return true;
  if (turn.last === 'error' && exchange.size === 'brief') return true;
  return sameTarget ? exchange.pause !== 'long' : job.hasOpenTasks && exchange.pause === 'none';
}

/**
 * Models close most replies with a question. Until files have changed it is part of the job, and any message may be
 * its answer. After that it is usually an offer of more, which only a plain answer takes up.
 */
function answersReply(job: JobProgress, exchange: TurnExchange, onlyTalks: boolean): boolean {
  const { asked, listedOptions, size, agrees, namesOption, asksBack, pause } = exchange;
  const isShort = size === 'brief' || size === 'short';
  if (agrees) return asked || listedOptions || job.hasOpenTasks || (isShort && !job.hasEdited);
  if (listedOptions && namesOption && !job.hasEdited) return true;
  if (pause === 'long') return asked && size === 'brief' && !asksBack && !job.hasEdited;
  if (!asked) return job.hasOpenTasks && isShort && pause === 'none';
  if (!job.hasEdited || job.hasOpenTasks) return size !== 'pasted' || job.calls === 0 || onlyTalks;
  return !asksBack && size === 'brief';
}

/** A timer starts new work. A report is for the run that started its task, and a teammate's message for one with agents. */
export function isAwaitedPrompt(earlier: readonly Turn[], next: Turn): boolean {
  const [{ promptBy }, task] = [next, findReportingTask(next)];
  if (promptBy === 'timer') return false;
  if (task !== undefined) return earlier.some(({ steps }) => steps.some((step) => startsTask(step, task)));
  return promptBy === 'notification' || earlier.some(({ steps }) => steps.some(({ links }) => links !== undefined));
}

/** Gives a test of whether a job goes on in `next`, the turn that the user started after the `earlier` ones. */
export function judgeNextTurn(
  earlier: readonly Turn[],
  next: Turn,
  awaitsAgents: boolean,
  readCall: ReadCallEffect,
): (job: JobProgress) => boolean {
  // A message that was stopped before the model said anything leaves the last question open.
  const turn = earlier.findLast(({ steps }) => steps.some(({ kind }) => kind !== 'event')) as Turn;
  const calls = listCalls(next);
  const stoppedShort = turn.last !== 'replied';
  const typesSkill = next.steps.some(({ kind }) => kind === 'load');
  const startsAgain = stoppedShort && calls[0]?.load !== undefined;
  const onlyRequestStored = next.steps.length + next.spending.length === 0 && next.last !== 'silent';
  if (typesSkill || startsAgain || onlyRequestStored) return () => false;

  const exchange = describeExchange(turn, next);
  const effects: CallEffect[] = calls.map(readCall);
  const lastCall = listCalls(turn).at(-1);
  const lastTarget = lastCall && readCall(lastCall).target;
  const sameTarget = effects.slice(0, OPENING_CALLS).some(({ target }) => target !== null && target === lastTarget);
  const taskChange = effects.find((effect) => effect.taskChange && effect.taskChange.action !== 'create')?.taskChange;
  const asksForProgress = awaitsAgents && exchange.size === 'brief' && !effects.some(({ editsFile }) => editsFile);
  return (job) => {
    if (asksForProgress) return true;
    if (taskChange && job.isResumedBy(taskChange)) return true;
    if (job.hasPassedOn) return false;
    return stoppedShort
      ? resumesWork(job, turn, exchange, sameTarget)
      : answersReply(job, exchange, calls.length === 0);
  };
}
