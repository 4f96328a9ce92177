import type { CostEstimate } from './model-call.ts';
import type { Assertion, Task } from './suite.ts';
import type { Checkout, Contender, EstimateBasis, StopReason } from './trial.ts';
import type { ScoreWeights } from './trial-score.ts';

export const DEFAULT_REPEATS = 3;
export const MAX_REPEATS = 50;

/** A running battle is stored as `stopped`, so that the status is right if its process dies. */
export type BattleStatus = 'needs-tasks' | 'queued' | 'stopped' | 'done' | 'withdrawn';

export type BattleOrigin =
  | { readonly kind: 'by-hand' }
  /** `copy` tells apart installed skills that have the same name, as in an assessment. */
  | { readonly kind: 'decline'; readonly skill: string; readonly revision: string | null; readonly copy?: string };

export interface BattleTasks {
  /** The assertions that apply to every task. */
  readonly assertions: readonly Assertion[];
  /** Only the confirmed ones run. */
  readonly tasks: readonly Task[];
  /** The file that holds them, which trials must not see. */
  readonly suiteFile: string | null;
  /** The original of that file, if it is a copy. Trials must not see it either. */
  readonly copiedFrom?: string;
}

export interface BattleSettings {
  readonly repeats: number;
  /** It may end before its last repeat. Not when the user gave the repeats, or in a battle of version 0.1.0. */
  readonly stopEarly?: boolean;
  /** With no winner, the judge compares the two leaders' work directly. */
  readonly pairwise?: boolean;
  readonly models: readonly string[];
  readonly tools: readonly string[];
  readonly timeoutMs: number;
  readonly weights: ScoreWeights;
  /** As chosen on the command line, so that a resumed battle is judged as it began. */
  readonly judging: { readonly judge?: 'claude' | 'none'; readonly judgeCommand?: string };
}

export interface ContenderStanding {
  readonly name: string;
  /** From 0 to 100. Null until a trial has been scored. */
  readonly score: number | null;
  /** The score's 95% confidence interval, for these tasks. */
  readonly interval: readonly [number, number];
  readonly trials: number;
  /** How many of its trials timed out or crashed. */
  readonly failed: number;
  /** It beats the baseline by more than chance would explain. */
  readonly beatsBaseline: boolean;
}

/** A contender's share of hard criteria met on one model, against what that model's tier should reach. */
export interface TierResult {
  readonly contender: string;
  readonly model: string;
  /** In per cent. Null for a model of no known tier. */
  readonly target: number | null;
  /** In per cent. Null when it is not yet measured. */
  readonly passRate: number | null;
}

/** Why a battle ended before its last repeat. */
export interface EarlyStop {
  readonly why: 'decided' | 'hopeless';
  /** How many repeats ran. */
  readonly repeats: number;
}

/** The judge's blind comparison of two contenders, over pairs of trials of the same task. */
export interface PairwiseResult {
  readonly contenders: readonly [string, string];
  /** For each of them, the pairs in which its work was preferred in both orders. */
  readonly wins: readonly [number, number];
  readonly ties: number;
  /** How many of the ties are pairs in which the two orders gave different answers. */
  readonly disagreed: number;
  /** Pairs that could not be judged. */
  readonly unjudged: number;
  /** Null unless one was preferred beyond chance. */
  readonly preferred: string | null;
}

export interface BattleOutcome {
  /** Best first. */
  readonly standings: readonly ContenderStanding[];
  /** Null when no one is clearly ahead, and until the battle has ended. */
  readonly winner: string | null;
  /** With no winner: the repeats that would likely settle a gap of the size seen. Null when that would be too many. */
  readonly repeatsToTell: number | null;
  /** In a decline's battle: the contenders that significantly beat the current text, even if none wins outright. */
  readonly beatCurrent: readonly string[];
  readonly tiers: readonly TierResult[];
  /** What the scores leave out. */
  readonly caveats: readonly string[];
  readonly stoppedEarly?: EarlyStop;
  readonly pairwise?: PairwiseResult;
}

/** A battle without its contenders and tasks, which are large and not needed in a list. */
export interface BattleSummary {
  readonly id: string;
  readonly createdAt: number;
  /** When it last ran. */
  readonly ranAt: number | null;
  readonly status: BattleStatus;
  readonly origin: BattleOrigin;
  /** What it is meant to settle, in a sentence. */
  readonly problem: string | null;
  /** The folder whose repository the trials check out. Null gives them an empty one. */
  readonly project: string | null;
  /** Fixed when it first runs, unless it was given. A task's own commit wins. */
  readonly commit: string | null;
  readonly settings: BattleSettings;
  /** Stored trials from this time on are reused if all their inputs are the same. */
  readonly reuseSince: number;
  readonly outcome: BattleOutcome;
  readonly stop: StopReason | null;
  /** The cost of trials and judging, including every time that it was resumed. */
  readonly costUsd: number;
  readonly report: string | null;
}

export interface Battle extends BattleSummary, BattleTasks {
  readonly contenders: readonly Contender[];
}

/** What running a battle would take. */
export interface BattlePlan {
  readonly battle: Battle;
  /** The confirmed tasks. */
  readonly tasks: readonly Task[];
  readonly trials: number;
  /** Fewer may run, since an interim test can end the battle. */
  readonly mayStopEarly: boolean;
  /** Trials that are not stored yet. */
  readonly toRun: CostEstimate;
  readonly toJudge: CostEstimate;
  /** What the trials' estimate rests on. Null when none is left to run. */
  readonly estimateBasis: EstimateBasis | null;
  /** Who pays for the trials, to follow "paid by". */
  readonly payer: string | null;
  readonly judge: { readonly name: string; readonly payer: string | null } | null;
  /** Why the trials cannot be run on this machine now. */
  readonly obstacle: string | null;
  readonly capUsd: number;
  /** Where the trials start. Null for an empty folder. */
  readonly checkout: Checkout | null;
  /** The gap in points that it would detect four times in five. Null when no result could name a winner. */
  readonly detectableGap: number | null;
  /** With no `detectableGap`: the fewest repeats that could name a winner. */
  readonly repeatsNeeded: number | null;
  readonly warnings: readonly string[];
}

export function confirmedTasks({ tasks }: Pick<BattleTasks, 'tasks'>): Task[] {
  return tasks.filter(({ confirmed }) => confirmed);
}
