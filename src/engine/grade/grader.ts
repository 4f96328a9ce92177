import type { Execution } from '../../core/domain/execution.ts';
import { errorGrade, type Grade } from '../../core/domain/grade.ts';
import type { CostEstimate } from '../../core/domain/model-call.ts';
import type { Assertion } from '../../core/domain/suite.ts';
import { sumBy } from '../../core/stats/sum.ts';
import type { Model } from '../llm/model.ts';
import { findJudgedGrade, saveJudgedGrade } from '../store/model-replies.ts';
import type { Store } from '../store/store.ts';
import { createQuoteFinder } from './find-quote.ts';
import { runFolderChecks, type TrialFolder } from './folder-checks.ts';
import { gradeChecks } from './grade-checks.ts';
import { createGradeKeyBuilder } from './grade-key.ts';
import { buildJudgeRequest, type ExtraQuestion, parseJudgeGrades } from './judge.ts';

export interface GradeOptions {
  /** A task's facts, for the judge. */
  readonly truth?: readonly string[];
  /** For `file` and `run` checks. */
  readonly folder?: TrialFolder;
  /** Added to the cache key, so that each value gets a new judgement, stored apart from the usual one. */
  readonly take?: string;
  /** Asked only in a call that is made anyway. */
  readonly extraQuestion?: (execution: Execution) => ExtraQuestion | null;
}

/** Grades executions from the history and from trials alike. */
export interface Grader {
  /** One grade per assertion, in their order, from at most one call of the judge. May be called many times at once. */
  grade(execution: Execution, assertions: readonly Assertion[], options?: GradeOptions): Promise<Grade[]>;
  /** What grading these would still cost. */
  estimate(executions: readonly Execution[], assertions: readonly Assertion[], options?: GradeOptions): CostEstimate;
}

const TOO_LONG = 'This run has too many steps for a judge to read, even shortened. Use a check for it.';

export function createGrader(store: Store, judge: Model): Grader {
  /** Splits into the grades known from checks and the cache, and the assertions left for the judge. */
  const splitKnown = (
    execution: Execution,
    assertions: readonly Assertion[],
    checked: readonly Grade[],
    options: GradeOptions,
  ): { known: Grade[]; open: Assertion[] } => {
    const known = [...checked];
    const judged = assertions.filter(({ id }) => !checked.some(({ assertion }) => assertion === id));
    if (judged.length === 0) return { known, open: judged };
    const cacheKey = createGradeKeyBuilder(judge.name, execution, options);
    const open = judged.filter((assertion) => {
      const cached = findJudgedGrade(store, cacheKey(assertion.text));
      if (cached) known.push({ assertion: assertion.id, ...cached });
      return !cached;
    });
    return { known, open };
  };

  const askJudge = async (
    execution: Execution,
    open: readonly Assertion[],
    options: GradeOptions,
  ): Promise<Grade[]> => {
    const errors = (reason: string): Grade[] => open.map(({ id }) => errorGrade(id, reason));
    const stopped = judge.stopped();
    if (stopped) return errors(stopped.message);
    const extra = options.extraQuestion?.(execution);
    const request = buildJudgeRequest(execution, open, options.truth ?? [], extra);
    if (!request) return errors(TOO_LONG);
    const answer = await judge.ask(request);
    if (!answer.ok) return errors(answer.failure.message);
    const grades = parseJudgeGrades(answer.value, createQuoteFinder(execution), open);
    const cacheKey = createGradeKeyBuilder(judge.name, execution, options);
    store.write(() => {
      for (const [index, grade] of grades.entries()) {
        if (grade.outcome !== 'error')
          saveJudgedGrade(store, cacheKey((open[index] as Assertion).text), execution.id, grade);
      }
    });
    extra?.receive(answer.value);
    return grades;
  };

  return {
    async grade(execution, assertions, options = {}) {
      const inFolder = options.folder && (await runFolderChecks(assertions, options.folder));
      const checked = gradeChecks(assertions, [execution], inFolder).flat();
      const { known, open } = splitKnown(execution, assertions, checked, options);
      const grades = open.length === 0 ? known : [...known, ...(await askJudge(execution, open, options))];
      return assertions.flatMap(({ id }) => grades.find(({ assertion }) => assertion === id) ?? []);
    },

    estimate(executions, assertions, options = {}) {
      const judged = assertions.filter(({ check }) => check === null);
      const checked = gradeChecks(judged, executions);
      const requests = executions.flatMap((execution, index) => {
        const { open } = splitKnown(execution, judged, checked[index] ?? [], options);
        if (open.length === 0) return [];
        return buildJudgeRequest(execution, open, options.truth ?? [], options.extraQuestion?.(execution)) ?? [];
      });
      return { calls: requests.length, usd: sumBy(requests, (request) => judge.estimate(request)) };
    },
  };
}
