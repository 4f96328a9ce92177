import type { BattlePlan, BattleSettings, BattleTasks } from './battle.ts';
import type { Estimate } from './model.ts';
import type { Triggers } from './suite.ts';
import type { Contender, Stop } from './trial.ts';

/** Gains are in points of a score from 0 to 100. */
export const DEFAULT_TARGET = 10;
export const MIN_GAIN = 5;
export const DEFAULT_ROUNDS = 5;
export const MAX_VARIANTS = 3;
export const MAX_EDITS = 3;
export const ADVISED_TASKS = 10;

/** What may change: the instructions, or the description that decides when they are loaded. */
export type Part = 'body' | 'description';

export const DIMENSIONS: Readonly<Record<Part, Readonly<Record<string, string>>>> = {
  body: {
    clarity: 'the wording and order of the instructions',
    steps: 'how far the work is spelt out step by step',
    examples: 'the number and quality of examples',
    references: 'when the instructions send the reader to the files beside them',
    brevity: 'cutting what leads to long replies or needless tool calls',
  },
  description: {
    broaden: 'naming more of the requests that the skill is for',
    narrow: 'saying what the skill is not for',
    clarity: 'saying more plainly what the skill does',
  },
};

/** One lesson. An empty `find` adds to the end. */
export interface Edit {
  readonly label: string;
  readonly find: string;
  readonly replace: string;
}

export interface Variant {
  readonly dimension: string;
  readonly edits: readonly Edit[];
}

export interface Split {
  readonly training: readonly string[];
  readonly heldOut: readonly string[];
}

export const SCORE_NAMES = ['accuracy', 'completeness', 'conciseness', 'toolEfficiency', 'consistency'] as const;

/** Each from 0 to 100, or null when it is not measured. `passRate` is accuracy and completeness together. */
export type Scorecard = Readonly<Record<(typeof SCORE_NAMES)[number] | 'passRate' | 'overall', number | null>>;

export const CHANGES = ['improved', 'regressed', 'kept-failing', 'kept-passing'] as const;

/** One assertion on one task, under two texts. It passes when most repeats meet it. */
export interface Transition {
  readonly task: string;
  readonly assertion: string;
  readonly critical: boolean;
  readonly change: (typeof CHANGES)[number];
  /** In per cent of the repeats. */
  readonly before: number;
  readonly after: number;
}

export type Fate = 'accepted' | 'invalid' | 'no-gain' | 'less-correct' | 'outscored' | 'critical' | 'regressed';

export interface TriedVariant extends Variant {
  readonly fate: Fate;
  /** The fault, the critical questions or the held-out assertions that rejected it. */
  readonly causes: readonly string[];
  /** Over its parent, on the training tasks. It chose the variant, so it flatters it. */
  readonly trainingGain: number | null;
  readonly scores: Scorecard | null;
  /** From its parent. Held-out tasks are among them if it came that far. */
  readonly transitions: readonly Transition[];
}

/** New trials of the original and the best variant on the held-out tasks, run once the search is over. */
export interface Confirmation {
  readonly verdict: 'promoted' | 'too-small' | 'may-be-chance' | 'less-correct' | 'regressed';
  /** Of each text. */
  readonly trials: number;
  readonly before: Scorecard;
  readonly after: Scorecard;
  readonly gain: number;
  /** At 95%, for these tasks. */
  readonly interval: readonly [number, number];
  readonly regressed: readonly string[];
  readonly transitions: readonly Transition[];
}

export interface Climb {
  /** Of the original, on the training tasks. */
  readonly baseline: Scorecard | null;
  readonly rounds: readonly (readonly TriedVariant[])[];
  /** Why the search ended. Null while it has not. */
  readonly ended: 'target' | 'rounds' | 'stalled' | 'no-room' | null;
  /** The text of the last variant that was accepted. */
  readonly best: string | null;
  readonly confirmation: Confirmation | null;
}

export const NOT_STARTED: Climb = { baseline: null, rounds: [], ended: null, best: null, confirmation: null };

export interface ClimbSettings {
  readonly repeats: number;
  readonly rounds: number;
  readonly target: number;
}

export interface OptimizationSettings extends ClimbSettings, Pick<BattleSettings, 'tools' | 'timeoutMs' | 'judging'> {
  readonly variants: number;
  readonly seed: number;
  readonly model: string;
  readonly revising: { readonly reviser?: string; readonly reviserCommand?: string };
}

export interface RealFailure {
  readonly execution: string;
  /** In the suite's words or ours, never the transcript's. */
  readonly faults: readonly string[];
}

export interface Optimization extends Climb {
  readonly id: string;
  readonly createdAt: number;
  /** The same for the same text, suite and settings, so that the same command takes it up again. */
  readonly key: string;
  readonly skill: string;
  /** The skill's file, with links followed. */
  readonly file: string;
  /** Null for a legacy command. */
  readonly folder: string | null;
  /** A plugin's files are replaced at its next update, so nothing is written there. */
  readonly ofPlugin: boolean;
  readonly part: Part;
  /** The whole file without its log. */
  readonly original: string;
  readonly project: string;
  /** Fixed when it first runs. */
  readonly commit: string | null;
  readonly settings: OptimizationSettings;
  readonly split: Split;
  readonly reuseSince: number;
  /** The real executions that the reviser is shown. */
  readonly learnedFrom: readonly RealFailure[];
  /** One that is running counts as `stopped`, which it is if its process dies. */
  readonly status: 'stopped' | 'done';
  readonly stop: Stop | null;
  readonly costUsd: number;
  readonly files: { readonly report: string; readonly diff: string | null; readonly log: string | null } | null;
  /** `text` is as it was read back, which differs from `best` where the file's encoding lacks a letter. */
  readonly applied: { readonly at: number; readonly text: string } | null;
}

/** What the trials are made from, frozen so that an optimization is resumed as it began. */
export interface Material extends BattleTasks {
  readonly contender: Contender;
  readonly triggers: Triggers;
  /** How many user turns a real execution spans. */
  readonly turns: number;
}

/** What one trial would take. */
export interface TrialTerms {
  readonly usd: number;
  readonly payer: string | null;
  readonly obstacle: string | null;
  /** The baseline as a battle, which says where trials run, what they may do and who judges. Null for a description. */
  readonly battle: BattlePlan | null;
  readonly warnings: readonly string[];
}

export interface OptimizationPlan extends Omit<TrialTerms, 'usd'> {
  readonly optimization: Optimization;
  readonly reviser: { readonly name: string; readonly payer: string | null };
  readonly judge: OptimizationPlan['reviser'] | null;
  /** If the first round reaches the target, and if everything that can be run is. Both count trials. */
  readonly least: Estimate;
  readonly most: Estimate;
  readonly capUsd: number;
}

/** The text that may be applied. */
export function promotedText({ best, confirmation }: Climb): string | null {
  return confirmation?.verdict === 'promoted' ? best : null;
}

export function acceptedVariants({ rounds }: Climb): TriedVariant[] {
  return rounds.flat().filter(({ fate }) => fate === 'accepted');
}

/** What a trigger prompt asserts. */
export const FIRES = 'fires';
export const STAYS_QUIET = 'stays-quiet';
