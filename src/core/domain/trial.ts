import { MINUTE } from '../base/time.ts';
import type { Execution } from './execution.ts';
import type { Grade } from './grade.ts';
import type { Assertion, Task } from './suite.ts';

export interface ReferenceFile {
  /** From the skill's folder, with forward slashes. One that a plugin's skills share starts with `../`. */
  readonly path: string;
  readonly base64: string;
  readonly executable: boolean;
}

/** A revision or the baseline, frozen so that later edits on disk do not change a battle. */
export interface Contender {
  /** Unique within a battle. */
  readonly name: string;
  /** Where it came from, for people: a path, a URL, or a few words. */
  readonly source: string;
  /** The whole file without its log. Null for the baseline. */
  readonly text: string | null;
  readonly revision: string | null;
  readonly files: readonly ReferenceFile[];
  /** The file that it was read from, or whose earlier revision it is. */
  readonly file: string | null;
  /** The canonical name of the installed skill that it is, or is a revision of. Null for a skill that is not installed. */
  readonly installedAs: string | null;
}

export const BASELINE: Contender = {
  name: 'baseline',
  source: 'no skill',
  text: null,
  revision: null,
  files: [],
  file: null,
  installedAs: null,
};

export const DEFAULT_TIMEOUT_MS = 10 * MINUTE;

/** Stands for the model that Claude Code picks when none is named. */
export const DEFAULT_MODEL = 'default';

/** What a trial's worktree is made from. */
export interface Checkout {
  /** The repository's top folder. */
  readonly root: string;
  /** The path from there to the folder that the trial starts in. */
  readonly prefix: string;
  readonly commit: string;
  readonly branch: string | null;
  /** Files left out because they would give the answer away, from the top folder. */
  readonly hidden: readonly string[];
}

/** One attempt at one task, before it is made. */
export interface TrialSpec {
  readonly contender: Contender;
  readonly task: Task;
  /** The suite's assertions, in addition to the task's own. */
  readonly assertions: readonly Assertion[];
  readonly model: string;
  /** From 0. */
  readonly repeat: number;
  /** Null for an empty folder. */
  readonly checkout: Checkout | null;
  readonly tools: readonly string[];
  readonly timeoutMs: number;
}

/** A finished attempt. An outage leaves none. */
export interface Trial {
  readonly execution: Execution;
  /** The contender's own time-out or crash, which scores zero. */
  readonly failure: string | null;
  /** Grades of the checks that needed the trial's folder, which has since been deleted. */
  readonly folderGrades: readonly Grade[];
  /** The tool calls that it was not allowed to make. */
  readonly denied: readonly string[];
  readonly costUsd: number;
}

/** What an estimate of trials mostly rests on: earlier trials, the skill's real runs, or neither. */
export interface EstimateBasis {
  readonly from: 'trials' | 'runs' | 'guess';
  /** The models whose prices it uses. */
  readonly models: readonly string[];
}

/** `task` means that a task must be changed: its setup fails, a check cannot pass, or a command is not allowed. */
export type StopKind = 'unavailable' | 'outage' | 'over-budget' | 'interrupted' | 'task';

/** Why trials could not go on. None of these is a contender's fault. */
export interface StopReason {
  readonly kind: StopKind;
  /** The cause, and the next step where there is one. */
  readonly message: string;
}

export const INTERRUPTED_STOP: StopReason = { kind: 'interrupted', message: 'It was interrupted.' };

/** A run that gave no result, though it may have cost money. */
export type StoppedRun = { readonly stop: StopReason; readonly costUsd: number };

/** Two versions of a skill may differ in their reference files alone. */
export function isSameSkill(
  one: Pick<Contender, 'revision' | 'files'>,
  other: Pick<Contender, 'revision' | 'files'>,
): boolean {
  const held = ({ files }: typeof one): string =>
    files
      .map(({ path, base64 }) => `${path}\0${base64}`)
      .sort()
      .join('\0');
  return one.revision === other.revision && held(one) === held(other);
}

/** A trial that is neither passed nor failed could not be graded. */
export interface TrialCounts {
  /** It met an assertion or fact, and missed none. */
  readonly passed: number;
  /** It missed one, crashed or timed out. */
  readonly failed: number;
  readonly of: number;
}
