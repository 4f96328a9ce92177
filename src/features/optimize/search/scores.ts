import type { Scorecard } from '../../../core/domain/optimization.ts';
import type { TaskScores } from '../../../core/stats/permutation-test.ts';
import { sumBy } from '../../../core/stats/sum.ts';
import { mean, meanScore } from '../../battle/statistics.ts';

/** The part of the overall score that a short reply and few tool calls can earn. */
const EFFICIENCY_POINTS = 20;

export interface CriterionResult {
  readonly id: string;
  readonly counts: 'accuracy' | 'completeness';
  readonly weight: number;
  readonly critical: boolean;
  /** How far it was met, from 0 to 1. Null when it did not apply. */
  readonly share: number | null;
}

/** One trial, as the optimiser sees it. A trial of a description has no `effort`. */
export interface TrialObservation {
  readonly results: readonly CriterionResult[];
  readonly effort: { readonly replyLength: number; readonly toolCalls: number } | null;
}

type Measure = Exclude<keyof Scorecard, 'consistency'>;

export interface ScoredObservation extends Readonly<Record<Measure, number | null>> {
  readonly results: readonly (CriterionResult & { readonly share: number })[];
}

/** One text's trials, by task. */
export type ByTask<T> = ReadonlyMap<string, readonly T[]>;

export type ScoredTrials = ByTask<ScoredObservation>;

function weightedScore(results: ScoredObservation['results']): number | null {
  const total = sumBy(results, ({ weight }) => weight);
  return total === 0 ? null : 100 * (sumBy(results, ({ share, weight }) => share * weight) / total);
}

/** Using as much as the original scores 50, and half as much or less scores 100. */
function efficiencyScore(used: number, usual: number): number {
  return used === 0 ? 100 : Math.min(100, (50 * Math.max(usual, 0.5)) / used);
}

/** Returns a scorer for one task's trials, relative to the original text's trials of that task. */
export function createTaskScorer(
  baseline: readonly TrialObservation[],
): (trial: TrialObservation) => ScoredObservation {
  const efforts = baseline.flatMap(({ effort }) => effort ?? []);
  const usual = (of: 'replyLength' | 'toolCalls'): number => mean(efforts.map((effort) => effort[of]));
  const [usualLength, usualCalls] = [usual('replyLength'), usual('toolCalls')];
  const applied = baseline.flatMap(({ results }) => results.filter(({ share }) => share !== null));
  const usuallyApplies = (id: string): boolean =>
    2 * applied.filter((result) => result.id === id).length > baseline.length;

  return ({ results: given, effort }) => {
    // An assertion that usually applies counts as failed when it does not, or a variant could gain by skipping work.
    const results = given
      .map((result) => (result.share === null && usuallyApplies(result.id) ? { ...result, share: 0 } : result))
      .filter((result): result is ScoredObservation['results'][number] => result.share !== null);
    const passRate = weightedScore(results);
    const accuracy = weightedScore(results.filter(({ counts }) => counts === 'accuracy'));
    const completeness = weightedScore(results.filter(({ counts }) => counts === 'completeness'));
    if (effort === null || efforts.length === 0 || passRate === null) {
      return { results, passRate, accuracy, completeness, conciseness: null, toolEfficiency: null, overall: passRate };
    }
    const conciseness = efficiencyScore(effort.replyLength, usualLength);
    const toolEfficiency = efficiencyScore(effort.toolCalls, usualCalls);
    // Only a fully correct trial earns efficiency points, so a shorter but less correct trial never scores higher.
    const earned = passRate === 100 ? mean([conciseness, toolEfficiency]) : 0;
    const overall = ((100 - EFFICIENCY_POINTS) * passRate + EFFICIENCY_POINTS * earned) / 100;
    return { results, passRate, accuracy, completeness, conciseness, toolEfficiency, overall };
  };
}

export function scoresByTask(trials: ScoredTrials, measure: Measure = 'overall'): TaskScores {
  return [...trials.values()].map((repeats) => repeats.flatMap((trial) => trial[measure] ?? []));
}

/** The mean gain over tasks that have scores on both sides. Rounded, so that float error cannot miss a threshold. */
export function meanGain(before: ScoredTrials, after: ScoredTrials, measure: Measure = 'overall'): number {
  const earlier = scoresByTask(before, measure);
  const gains = scoresByTask(after, measure).flatMap((scores, task) =>
    scores.length > 0 && earlier[task]?.length ? mean(scores) - mean(earlier[task]) : [],
  );
  return gains.length === 0 ? 0 : Number(mean(gains).toFixed(6));
}

/** 100 when all repeats of a task have the same pass rate, and 0 when they are split between nothing and everything. */
function consistencyScore(scores: TaskScores): number | null {
  const spreads = scores
    .filter((repeats) => repeats.length > 1)
    .map((repeats) => Math.sqrt(mean(repeats.map((score) => (score - mean(repeats)) ** 2))));
  return spreads.length === 0 ? null : 100 - 2 * mean(spreads);
}

export function buildScorecard(trials: ScoredTrials): Scorecard {
  const average = (measure: Measure): number | null => meanScore(scoresByTask(trials, measure));
  return {
    overall: average('overall'),
    passRate: average('passRate'),
    accuracy: average('accuracy'),
    completeness: average('completeness'),
    conciseness: average('conciseness'),
    toolEfficiency: average('toolEfficiency'),
    consistency: consistencyScore(scoresByTask(trials, 'passRate')),
  };
}
