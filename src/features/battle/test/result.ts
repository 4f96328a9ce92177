import { groupBy } from '../../../core/base/maps.ts';
import type { Battle, ContenderStanding } from '../../../core/domain/battle.ts';
import type { Grade } from '../../../core/domain/grade.ts';
import type { Task } from '../../../core/domain/suite.ts';
import type { StopReason, TrialCounts } from '../../../core/domain/trial.ts';
import { type HardResult, isDecided } from '../../../core/domain/trial-score.ts';
import { filterByContender, type ScoredTrial } from '../outcome.ts';
import { meanScore } from '../statistics.ts';

export type TestVerdict = 'unchanged' | 'better' | 'worse' | 'no-clear-change';

/** How many trials met an assertion, of those in which it was decided. */
export interface TrialsMet {
  readonly met: number;
  readonly of: number;
}

/** One assertion or fact on one task. The outcome and evidence are those of its worst trial. */
export interface AssertionResult extends TrialsMet, Omit<Grade, 'assertion'> {
  readonly id: string;
  readonly text: string;
  readonly critical: boolean;
  readonly base: TrialsMet | null;
}

export interface TaskResult {
  readonly id: string;
  readonly score: number | null;
  readonly baseScore: number | null;
  readonly assertions: readonly AssertionResult[];
  /** The closing reply of its worst trial. */
  readonly reply: string | null;
}

export interface SkillTestResult {
  readonly skill: string;
  readonly against: string | null;
  readonly score: number | null;
  /** Null without `against`, and until every trial is in. */
  readonly verdict: TestVerdict | null;
  readonly costUsd: number;
  readonly report: string | null;
  /** The skill's, then the base's. Empty when nothing ran. */
  readonly standings: readonly ContenderStanding[];
  readonly tasks: readonly TaskResult[];
  /** The skill's own, without the base's. */
  readonly trials: TrialCounts;
  readonly caveats: readonly string[];
  readonly stop: StopReason | null;
}

const WORST_FIRST: readonly Grade['outcome'][] = ['unmet', 'error', 'met', 'cannot-tell', 'not-applicable'];

function countMet(results: readonly HardResult[]): TrialsMet {
  return { met: results.filter(({ outcome }) => outcome === 'met').length, of: results.filter(isDecided).length };
}

export function countTrials(trials: readonly ScoredTrial[]): TrialCounts {
  const has = ({ hard }: ScoredTrial, wanted: Grade['outcome']): boolean =>
    hard.some(({ outcome }) => outcome === wanted);
  const notFailed = trials.filter((each) => each.trial.failure === null && !has(each, 'unmet'));
  const passed = notFailed.filter((each) => has(each, 'met') && !has(each, 'error'));
  return { passed: passed.length, failed: trials.length - notFailed.length, of: trials.length };
}

function roundedMean(trials: readonly ScoredTrial[]): number | null {
  const mean = meanScore([trials.flatMap(({ score }) => score ?? [])]);
  return mean === null ? null : Math.round(mean);
}

export function summarizeTask(battle: Battle, task: Task, scored: readonly ScoredTrial[]): TaskResult {
  const ofTask = scored.filter(({ spec }) => spec.task.id === task.id);
  const [own = [], base] = battle.contenders.map(({ name }) => filterByContender(ofTask, name));
  const byAssertion = groupBy(
    own.flatMap(({ hard }) => hard),
    ({ assertion }) => assertion,
  );
  const assertions = [...byAssertion].map(([id, results]): AssertionResult => {
    const { text, outcome, reason, quote } = results.reduce((worst, result) =>
      WORST_FIRST.indexOf(result.outcome) < WORST_FIRST.indexOf(worst.outcome) ? result : worst,
    );
    const critical = [...battle.assertions, ...task.assertions].some((each) => each.id === id && each.critical);
    const before = base ? countMet(base.flatMap(({ hard }) => hard).filter(({ assertion }) => assertion === id)) : null;
    return { id, text, critical, outcome, reason, quote, ...countMet(results), base: before };
  });
  const [worst] = own.toSorted((a, b) => (a.score ?? 0) - (b.score ?? 0));
  const said = worst?.trial.execution.steps.findLast((step) => step.kind === 'say' && step.agent === undefined);
  const reply = said?.kind === 'say' ? said.text : null;
  return { id: task.id, score: roundedMean(own), baseScore: roundedMean(base ?? []), assertions, reply };
}

export function listCriticalResults({ tasks }: SkillTestResult): AssertionResult[] {
  return tasks.flatMap(({ assertions }) => assertions).filter(({ critical }) => critical);
}
