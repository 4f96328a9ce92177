import { groupBy } from '../base/maps.ts';
import { estimateRate, type Rate } from '../stats/rate.ts';
import { findModelTier } from './model-tiers.ts';
import type { StopReason } from './trial.ts';

/** A skill should fire on at least this share of the prompts that are meant for it. */
export const TRUE_POSITIVE_TARGET = 0.9;
/** And on less than this share of its near misses. */
export const FALSE_POSITIVE_TARGET = 0.05;
export const DEFAULT_TRIGGER_REPEATS = 3;

/** All that the model knows of a skill when it chooses. */
export interface ListingEntry {
  readonly name: string;
  readonly description: string;
}

/** The set-up of a trigger test: the skill under test, the other skills, and a folder to read. */
export interface TriggerSetup {
  readonly skill: ListingEntry;
  readonly rivals: readonly ListingEntry[];
  readonly folder: string;
  /** Where real sessions differ from the test. */
  readonly warnings: readonly string[];
}

/** One run of one prompt, before it is made. */
export interface TriggerSpec {
  readonly setup: TriggerSetup;
  readonly prompt: string;
  readonly should: boolean;
  readonly model: string;
  /** From 0. */
  readonly repeat: number;
}

export type TriggerRun =
  | {
      readonly outcome: 'fired' | 'quiet';
      /** The other skills that it called. */
      readonly rivals: readonly string[];
      /** Claude Code loaded the skill, but did not say that it listed it for the model. */
      readonly unconfirmed?: boolean;
      /** The model that Claude Code took. */
      readonly model?: string;
      readonly costUsd: number;
    }
  /** An outage, a time-out or a crash. It says nothing about the skill. */
  | { readonly outcome: 'error'; readonly problem: string; readonly costUsd: number };

export interface TriggerAttempt {
  readonly spec: TriggerSpec;
  /** Null when the tests stopped before it. */
  readonly run: TriggerRun | null;
}

export interface RivalCount {
  readonly skill: string;
  readonly runs: number;
}

export interface PromptResult {
  readonly prompt: string;
  readonly should: boolean;
  readonly fired: number;
  /** Includes the runs that ended in an error. */
  readonly runs: number;
  readonly errors: number;
  /** Called in the runs where the skill stayed quiet, most often first. */
  readonly rivals: readonly RivalCount[];
  readonly problems: readonly string[];
}

export interface TriggerRates {
  /** In the order of the prompts. */
  readonly results: readonly PromptResult[];
  readonly truePositive: Rate;
  readonly falsePositive: Rate;
  /** Runs that did the right thing, on both kinds of prompt. */
  readonly pass: Rate;
}

export interface ModelTriggerRates extends TriggerRates {
  readonly model: string;
  /** The pass rate that its tier asks for, in per cent. Null for a model of no known family. */
  readonly target: number | null;
}

export interface TriggerReport extends TriggerRates {
  readonly skill: string;
  /** How many other skills were on offer. */
  readonly among: number;
  readonly models: readonly ModelTriggerRates[];
  readonly costUsd: number;
  readonly stop: StopReason | null;
}

export function countRivals(counts: readonly RivalCount[]): RivalCount[] {
  const totals = new Map<string, number>();
  for (const { skill, runs } of counts) totals.set(skill, (totals.get(skill) ?? 0) + runs);
  return [...totals].map(([skill, runs]) => ({ skill, runs })).sort((a, b) => b.runs - a.runs);
}

function summarizePrompt(attempts: readonly [TriggerAttempt, ...TriggerAttempt[]]): PromptResult {
  const { prompt, should } = attempts[0].spec;
  const runs = attempts.flatMap(({ run }) => run ?? []);
  const problems = runs.flatMap((run) => (run.outcome === 'error' ? run.problem : []));
  const called = runs.flatMap((run) => (run.outcome === 'quiet' ? run.rivals : []));
  return {
    prompt,
    should,
    fired: runs.filter(({ outcome }) => outcome === 'fired').length,
    runs: runs.length,
    errors: problems.length,
    rivals: countRivals(called.map((skill) => ({ skill, runs: 1 }))),
    problems: [...new Set(problems)],
  };
}

export function measureTriggerRates(ran: readonly TriggerAttempt[]): TriggerRates {
  const results = [...groupBy(ran, ({ spec }) => spec.prompt).values()].map(summarizePrompt);
  const firing = (wanted: boolean): Rate =>
    estimateRate(
      results
        .filter(({ should }) => should === wanted)
        .map((one) => ({ hits: one.fired, total: one.runs - one.errors })),
    );
  const right = results.map(({ should, fired, runs, errors }) => ({
    hits: should ? fired : runs - errors - fired,
    total: runs - errors,
  }));
  return { results, truePositive: firing(true), falsePositive: firing(false), pass: estimateRate(right) };
}

/** A model name with no known family, such as `default`, is replaced by the name of the model that actually ran. */
export function measureTriggerRatesByModel(ran: readonly TriggerAttempt[]): ModelTriggerRates[] {
  return [...groupBy(ran, ({ spec }) => spec.model)].map(([asked, own]) => {
    const [took = asked] = own.flatMap(({ run }) => (run?.outcome !== 'error' && run?.model) || []);
    const model = findModelTier(asked) ? asked : took;
    return { model, target: findModelTier(model)?.target ?? null, ...measureTriggerRates(own) };
  });
}
