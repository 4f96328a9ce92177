import { messageOf } from '../../core/base/user-error.ts';
import type { Execution } from '../../core/domain/execution.ts';
import { errorGrade, type Grade } from '../../core/domain/grade.ts';
import { type Assertion, checksIn } from '../../core/domain/suite.ts';
import { mapWithTimeLimit } from '../../core/system/time-limit.ts';
import { type FolderMatcher, matchCheck } from './match.ts';

const PATTERN_LIMIT_MS = 1000;
/** One overrun may be due to one enormous execution. After a second the assertion is not tried again. */
const OVERRUNS_ALLOWED = 2;

const RUNAWAY =
  `A pattern in this assertion ran for over ${PATTERN_LIMIT_MS / 1000} s and was stopped. ` +
  'Remove nested or overlapping repeats, such as (a+)+ or .*.*';

/** Kept per loaded assertion, so that a mended suite starts afresh. */
const overruns = new WeakMap<Assertion, number>();

const noFolder: FolderMatcher = () => {
  throw new Error('"file" and "run" checks need the folder of a trial.');
};

function gradeOne(assertion: Assertion, execution: Execution, inFolder: FolderMatcher): Grade | null {
  const { id, when, check } = assertion;
  if ((overruns.get(assertion) ?? 0) >= OVERRUNS_ALLOWED) return errorGrade(id, RUNAWAY);
  try {
    const condition = when && matchCheck(when, execution, inFolder);
    if (condition && !condition.holds) {
      return { assertion: id, outcome: 'not-applicable', quote: null, reason: condition.reason };
    }
    if (check === null) return null;
    const { holds, quote, reason } = matchCheck(check, execution, inFolder);
    return { assertion: id, outcome: holds ? 'met' : 'unmet', quote, reason };
  } catch (error) {
    return errorGrade(id, messageOf(error));
  }
}

/** With no repeat and no group, a pattern has nothing to go back over. */
function mayRunAway({ when, check }: Assertion): boolean {
  const patterns = [...checksIn(when), ...checksIn(check)].flatMap((each) => Object.values(each));
  return patterns.some((pattern) => typeof pattern === 'string' && /[*+?{(]/.test(pattern));
}

/**
 * Grades all that needs no judge: for each execution, one grade per assertion that has a check or that its `when`
 * rules out, in the assertions' order. Hand it a few hundred executions at a time, which then share the cost of the
 * guard against runaway patterns. An error grade depends on more than the execution, so do not keep it.
 */
export function gradeChecks(
  assertions: readonly Assertion[],
  executions: readonly Execution[],
  inFolder: FolderMatcher = noFolder,
): Grade[][] {
  const pairs = executions.flatMap((execution) => assertions.map((assertion) => ({ assertion, execution })));
  const grade = ({ assertion, execution }: (typeof pairs)[number]): Grade | null =>
    gradeOne(assertion, execution, inFolder);
  const grades = assertions.some(mayRunAway)
    ? mapWithTimeLimit(pairs, PATTERN_LIMIT_MS, grade, ({ assertion }) => {
        overruns.set(assertion, (overruns.get(assertion) ?? 0) + 1);
        return errorGrade(assertion.id, RUNAWAY);
      })
    : pairs.map(grade);
  const width = assertions.length;
  return executions.map((_, row) => grades.slice(row * width, (row + 1) * width).filter((grade) => grade !== null));
}
