import type { RunSpan } from './execution.ts';
import { JobProgress, type ReadCallEffect } from './job-progress.ts';
import { isAwaitedPrompt, judgeNextTurn } from './run-boundary.ts';
import type { Turn, TurnStep } from './turn.ts';

/** Only this many of the skills that a run loads are followed at once, which keeps the work per step bounded. */
const MAX_DEPTH = 8;

/**
 * Follows which skill is in charge of one thread: the one loaded last, until its job ends. Every run that sees a step
 * agrees on this, so each step has one owner.
 */
export class SkillsInCharge {
  /** The run's own job first, then those of the skills that it loaded. Empty once the run is over. */
  private jobs: JobProgress[];
  private turn = 0;
  private callsInTurn = 0;

  constructor(
    first: { readonly invocation: string; readonly loadedByModel: boolean },
    private readonly span: RunSpan,
    private readonly readCall: ReadCallEffect,
  ) {
    this.jobs = [new JobProgress(first.invocation, first.loadedByModel, 0)];
  }

  /** The invocation in charge, or null when the run is over. */
  get owner(): string | null {
    return this.jobs.at(-1)?.invocation ?? null;
  }

  /** Whether the job in charge has not changed a file yet, or has tasks left. */
  get hasWorkAhead(): boolean {
    const job = this.jobs.at(-1);
    return job !== undefined && (!job.hasEdited || job.hasOpenTasks);
  }

  /** Returns the owner of the step. The call that loads a skill is still its caller's. */
  takeStep(step: TurnStep): string | null {
    if (step.kind === 'tool' && this.span === 'auto') {
      const effect = this.readCall(step);
      const left = this.jobs.findIndex((job) => job.isLeftBy(effect));
      if (left >= 0) this.jobs.length = left;
    }
    const { owner } = this;
    const failed = step.kind === 'tool' && step.failed;
    if (owner !== null && step.load !== undefined && !failed) this.load(step.load, step.kind === 'tool');
    if (step.kind === 'tool') this.callsInTurn++;
    return owner;
  }

  private load(invocation: string, loadedByModel: boolean): void {
    for (const job of this.jobs) job.hasPassedOn ||= job.turn < this.turn;
    const [own] = this.jobs;
    // The user's answer led straight to another skill, as when a plan is approved and carried out.
    const isDone = this.span === 'auto' && own?.hasPassedOn && !own.hasOpenTasks && this.callsInTurn === 0;
    const kept = this.jobs.slice(0, MAX_DEPTH - 1);
    this.jobs = isDone ? [] : [...kept, new JobProgress(invocation, loadedByModel, this.turn)];
  }

  /** Moves on to the next turn if the run goes on in it. */
  takeTurn(earlier: readonly Turn[], next: Turn, awaitsAgents: boolean): boolean {
    if (next.promptBy !== undefined) return isAwaitedPrompt(earlier, next);
    if (this.span === 'auto') {
      const goesOn = judgeNextTurn(earlier, next, awaitsAgents, this.readCall);
      const [own] = this.jobs;
      const last = this.jobs.findLastIndex(goesOn);
      if (!own || last < 0 || (own.hasPassedOn && !own.hasOpenTasks)) return false;
      this.jobs.length = last + 1;
    }
    this.turn++;
    this.callsInTurn = 0;
    return true;
  }
}
