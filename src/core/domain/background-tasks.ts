import type { Turn, TurnStep } from './turn.ts';

/** A background command has no `task`, because a run need not wait for it, but its output gives the id. */
export function startsTask(step: TurnStep, task: string): boolean {
  return step.kind === 'tool' && (step.task === task || step.output.includes(task));
}

/** The task whose report started the turn. */
export function findReportingTask({ promptBy, steps: [first] }: Turn): string | undefined {
  return promptBy === 'notification' && first?.kind === 'report' ? first.task : undefined;
}

/** The background agents that a run has started and not heard from. */
export class AwaitedAgents {
  private readonly tasks = new Set<string>();

  get count(): number {
    return this.tasks.size;
  }

  /** Tells whether the step is a report that was awaited. */
  take(step: TurnStep): boolean {
    if (step.kind === 'report') return step.task !== undefined && this.tasks.delete(step.task);
    if (step.kind !== 'tool') return false;
    // The model can also fetch an agent's result, or stop it, by its id.
    const input = this.tasks.size > 0 ? JSON.stringify(step.input) : '';
    for (const task of this.tasks) if (input.includes(`"${task}"`)) this.tasks.delete(task);
    if (step.task !== undefined) this.tasks.add(step.task);
    return false;
  }
}
