import type { Step } from './execution.ts';

export type TaskState = 'pending' | 'started' | 'done';

/** What a call did to the model's task list. */
export interface TaskChange {
  /** `replace` gives the whole list anew. */
  readonly action: 'create' | 'update' | 'replace';
  readonly tasks: readonly { readonly id: string; readonly state: TaskState }[];
}

/** What a tool call means for the course of a job, whichever agent made it. */
export interface CallEffect {
  /** A commit, a push or a pull request counts too: it is the whole job of many skills. */
  readonly editsFile: boolean;
  /** The file, command or other main input. */
  readonly target: string | null;
  readonly taskChange: TaskChange | null;
}

export type ReadCallEffect = (call: Step & { readonly kind: 'tool' }) => CallEffect;

/** A skill that closes a task sooner than this was loaded for the next one. */
const MIN_CALLS_FOR_A_TASK = 3;

/** How far one skill has come with its job since it was loaded. */
export class JobProgress {
  calls = 0;
  hasEdited = false;
  /** Another skill was loaded after the user had answered, so this one is unlikely to have more to do. */
  hasPassedOn = false;
  private readonly tasks = new Map<string, TaskState>();
  private hasClosedOuterTask = false;

  constructor(
    readonly invocation: string,
    /** Only a skill that the model loads can be one step of some larger job. */
    private readonly loadedByModel: boolean,
    /** How many turns came before its load. */
    readonly turn: number,
  ) {}

  get hasOpenTasks(): boolean {
    return [...this.tasks.values()].some((state) => state !== 'done');
  }

  /** Whether the change moves on a task that this job left open. */
  isResumedBy({ tasks }: TaskChange): boolean {
    return tasks.some(({ id, state }) => state !== 'pending' && (this.tasks.get(id) ?? 'done') !== 'done');
  }

  /**
   * Notes a call, and tells whether it leaves the job: the model has closed the task that it was on when it loaded
   * the skill, and now starts another from the list that it had before.
   */
  isLeftBy({ editsFile, taskChange }: CallEffect): boolean {
    this.hasEdited ||= editsFile;
    if (taskChange === null) this.calls++;
    if (taskChange?.action === 'replace') this.tasks.clear();
    for (const { id, state } of taskChange?.tasks ?? []) {
      const isOuter = this.loadedByModel && taskChange?.action === 'update' && !this.tasks.has(id);
      if (isOuter && state === 'started' && this.hasClosedOuterTask) return true;
      if (isOuter && state === 'done' && this.calls >= MIN_CALLS_FOR_A_TASK) this.hasClosedOuterTask = true;
      this.tasks.set(id, state);
    }
    return false;
  }
}
