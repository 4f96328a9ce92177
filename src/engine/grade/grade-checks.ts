import { errorMessage } from '../../core/base/user-error.ts';
import type { Execution } from '../../core/domain/execution.ts';
import { errorGrade, type Grade } from '../../core/domain/grade.ts';
import { type Assertion, flattenChecks } from '../../core/domain/suite.ts';
import { mapWithTimeLimit } from '../../core/system/time-limit.ts';
import { type FolderMatcher, matchCheck } from './match-check.ts';

const PATTERN_LIMIT_MS = 1000;
/** One timeout may be caused by one huge execution. After a second, the assertion is not tried again. */
const MAX_TIMEOUTS = 2;

const PATTERN_TIMEOUT_MESSAGE =
  `A pattern in this assertion ran for over ${PATTERN_LIMIT_MS / 1000} s and was stopped. ` +
  'Remove nested or overlapping repeats, such as (a+)+ or .*.*';

/** Counted per loaded assertion, so that a fixed suite starts again at zero. */
const timeoutCounts = new WeakMap<Assertion, number>();

const noFolder: FolderMatcher = () => {
  throw new Error('"file" and "run" checks need the folder of a trial.');
};

function gradeAssertion(assertion: Assertion, execution: Execution, inFolder: FolderMatcher): Grade | null {
  const { id, when, check } = assertion;
  if ((timeoutCounts.get(assertion) ?? 0) >= MAX_TIMEOUTS) return errorGrade(id, PATTERN_TIMEOUT_MESSAGE);
  try {
    const condition = when && matchCheck(when, execution, inFolder);
    if (condition && !condition.holds) {
      return { assertion: id, outcome: 'not-applicable', quote: null, reason: condition.reason };
    }
    if (check === null) return null;
    const { holds, quote, reason } = matchCheck(check, execution, inFolder);
    return { assertion: id, outcome: holds ? 'met' : 'unmet', quote, reason };
  } catch (error) {
    return errorGrade(id, errorMessage(error));
  }
}

/**
 * An outage is missing data. Only a fault that the run had already shown counts, and an assertion that asks about
 * outages.
 */
function discountOutage({ id, when, check }: Assertion, grade: Grade | null): Grade | null {
  const asksAboutOutage = [when, check]
    .flatMap(flattenChecks)
    .some((each) => 'ended' in each && each.ended === 'error');
  if (asksAboutOutage || (grade?.outcome === 'unmet' && grade.quote !== null)) return grade;
  return {
    assertion: id,
    outcome: 'not-applicable',
    quote: null,
    reason: 'An outage or a usage limit cut the run short.',
  };
}

/** A pattern with no quantifier and no group cannot backtrack. */
function mayBacktrack({ when, check }: Assertion): boolean {
  const patterns = [...flattenChecks(when), ...flattenChecks(check)].flatMap((each) => Object.values(each));
  return patterns.some((pattern) => typeof pattern === 'string' && /[*+?{(]/.test(pattern));
}

/**
 * Grades everything that needs no judge. For each execution it returns, in order, one grade per assertion that has a
 * check or whose `when` does not hold. Pass a few hundred executions at a time, to share the overhead of the time limit
 * on patterns. Do not cache error grades: they depend on more than the execution.
 */
export function gradeChecks(
  assertions: readonly Assertion[],
  executions: readonly Execution[],
  inFolder: FolderMatcher = noFolder,
): Grade[][] {
  const pairs = executions.flatMap((execution) => assertions.map((assertion) => ({ assertion, execution })));
  const grade = ({ assertion, execution }: (typeof pairs)[number]): Grade | null => {
    const found = gradeAssertion(assertion, execution, inFolder);
    return execution.ended === 'error' ? discountOutage(assertion, found) : found;
  };
  const grades = assertions.some(mayBacktrack)
    ? mapWithTimeLimit(pairs, PATTERN_LIMIT_MS, grade, ({ assertion }) => {
        timeoutCounts.set(assertion, (timeoutCounts.get(assertion) ?? 0) + 1);
        return errorGrade(assertion.id, PATTERN_TIMEOUT_MESSAGE);
      })
    : pairs.map(grade);
  const width = assertions.length;
  return executions.map((_, row) => grades.slice(row * width, (row + 1) * width).filter((grade) => grade !== null));
}
