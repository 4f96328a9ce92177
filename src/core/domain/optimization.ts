import type { BattleSettings, BattleTasks } from './battle.ts';
import type { RunSpan } from './execution.ts';
import type { FileRewrite } from './file-change.ts';
import type { TriggerPrompts } from './suite.ts';
import type { Contender, StopReason } from './trial.ts';

/** Gains are in points, on a score from 0 to 100. */
export const DEFAULT_TARGET_GAIN = 10;
export const MIN_GAIN = 5;
export const DEFAULT_ROUNDS = 5;
export const MAX_VARIANTS = 3;

/** The part of a skill to optimize: its instructions, or the description that decides when they are loaded. */
export type SkillPart = 'body' | 'description';

/** A text replacement, with a `label` that says what it is for. An empty `find` appends to the text. */
export interface TextEdit {
  readonly label: string;
  /** Another file of the skill, or a key of its frontmatter. Empty or absent for the text that is being revised. */
  readonly file?: string;
  readonly find: string;
  readonly replace: string;
}

export interface Variant {
  readonly dimension: string;
  readonly edits: readonly TextEdit[];
}

export interface TaskSplit {
  readonly training: readonly string[];
  readonly heldOut: readonly string[];
}

export const SCORE_NAMES = ['accuracy', 'completeness', 'conciseness', 'toolEfficiency', 'consistency'] as const;

/** Each from 0 to 100, or null when it is not measured. `passRate` is accuracy and completeness together. */
export type Scorecard = Readonly<Record<(typeof SCORE_NAMES)[number] | 'passRate' | 'overall', number | null>>;

export const TRANSITION_KINDS = ['improved', 'regressed', 'kept-failing', 'kept-passing'] as const;

/** How one assertion on one task changed between two texts. It counts as passing when most repeats meet it. */
export interface AssertionTransition {
  readonly task: string;
  readonly assertion: string;
  readonly critical: boolean;
  readonly change: (typeof TRANSITION_KINDS)[number];
  /** The percentage of repeats that met it. */
  readonly before: number;
  readonly after: number;
}

/** Why a variant was accepted or rejected. */
export type VariantOutcome =
  'accepted' | 'invalid' | 'no-gain' | 'less-correct' | 'outscored' | 'critical' | 'regressed';

export interface TriedVariant extends Variant {
  readonly fate: VariantOutcome;
  /** Why it was rejected: the broken editing rule, the failed critical questions or the regressed assertions. */
  readonly causes: readonly string[];
  /** The gain over its parent on the training tasks. Variants are selected by it, so it overstates the real gain. */
  readonly trainingGain: number | null;
  readonly scores: Scorecard | null;
  /** Compared with its parent. Includes the held-out tasks if the variant was run on them. */
  readonly transitions: readonly AssertionTransition[];
}

/** New trials of the original and the best variant on the held-out tasks, run once the search is over. */
export interface ConfirmationResult {
  readonly verdict: 'promoted' | 'too-small' | 'may-be-chance' | 'less-correct' | 'regressed';
  /** The number of trials of each text. */
  readonly trials: number;
  readonly before: Scorecard;
  readonly after: Scorecard;
  readonly gain: number;
  /** The 95% interval of the gain on these tasks. */
  readonly interval: readonly [number, number];
  readonly regressed: readonly string[];
  readonly transitions: readonly AssertionTransition[];
}

export interface SearchState {
  /** The original text's scores on the training tasks. */
  readonly baseline: Scorecard | null;
  readonly rounds: readonly (readonly TriedVariant[])[];
  /** Why the search ended, or null if it has not. `no-room` means that the original is already almost perfect. */
  readonly ended: 'target' | 'rounds' | 'stalled' | 'no-room' | null;
  /** The text of the last variant that was accepted. */
  readonly best: string | null;
  /** While none is accepted: the variant that came closest and did no harm, with its gain in training. */
  readonly closest?: { readonly text: string; readonly gain: number };
  readonly confirmation: ConfirmationResult | null;
}

export interface SearchSettings {
  readonly repeats: number;
  readonly rounds: number;
  readonly target: number;
}

export interface OptimizationSettings extends SearchSettings, Pick<BattleSettings, 'tools' | 'timeoutMs' | 'judging'> {
  readonly variants: number;
  readonly seed: number;
  readonly model: string;
  readonly revising: { readonly reviser?: string; readonly reviserCommand?: string };
}

export interface RealFailure {
  readonly execution: string;
  /** Taken from the suite or fixed texts. Never quoted from the transcript. */
  readonly faults: readonly string[];
}

export interface Optimization extends SearchState {
  readonly id: string;
  readonly createdAt: number;
  /** A hash of the text, suite and settings, so that repeating the command resumes this optimization. */
  readonly key: string;
  readonly skill: string;
  /** The skill's file, with links followed. */
  readonly file: string;
  /** Null for a legacy command. */
  readonly folder: string | null;
  /** Whether a plugin owns the skill. Its next update would replace the files, so nothing is written there. */
  readonly ofPlugin: boolean;
  readonly part: SkillPart;
  /** The whole file, without its Assessment Log. */
  readonly original: string;
  /** What `best`, or else `closest`, changes in the skill's other files, by their paths from its folder. */
  readonly otherFiles?: readonly FileRewrite[];
  readonly project: string;
  /** The commit that trials start from. Set on the first run. */
  readonly commit: string | null;
  readonly settings: OptimizationSettings;
  readonly split: TaskSplit;
  /** Cached trials from this time on are reused. Equal to `createdAt` with --fresh. */
  readonly reuseSince: number;
  /** The real executions that the reviser is shown. */
  readonly learnedFrom: readonly RealFailure[];
  /** A running optimization is stored as `stopped`, so that the status is right if its process dies. */
  readonly status: 'stopped' | 'done';
  readonly stop: StopReason | null;
  readonly costUsd: number;
  readonly files: { readonly report: string; readonly diff: string | null; readonly log: string | null } | null;
  /** `text` is the file as read back after writing. It can differ from `best` if the encoding lacks a character. */
  readonly applied: { readonly at: number; readonly text: string } | null;
}

/** What trials are built from. Stored at the start, so that a resumed optimization uses the same inputs. */
export interface OptimizationInputs extends BattleTasks {
  readonly contender: Contender;
  readonly triggers: TriggerPrompts;
  /** How many user turns a real execution spans. */
  readonly turns: RunSpan;
}

/** The best text if the confirmation promoted it. Only this may be applied. */
export function promotedText({ best, confirmation }: SearchState): string | null {
  return confirmation?.verdict === 'promoted' ? best : null;
}

/** When nothing was promoted, the best text that did no harm that was measured. */
export function findUnprovenText({ best, closest, confirmation }: SearchState): SearchState['closest'] {
  if (best === null) return closest;
  const isUnproven = confirmation?.verdict === 'too-small' || confirmation?.verdict === 'may-be-chance';
  return isUnproven && confirmation.gain >= 0 ? { text: best, gain: confirmation.gain } : undefined;
}

/** The assertion ids of trigger prompts: the skill should load, or should not. */
export const SHOULD_TRIGGER_ID = 'fires';
export const SHOULD_NOT_TRIGGER_ID = 'stays-quiet';
