import { isDeepStrictEqual } from 'node:util';
import { type Execution, NO_TOKENS } from '../../../core/domain/execution.ts';
import type { Grade, GradeOutcome } from '../../../core/domain/grade.ts';
import { type Assertion, type Check, newAssertion } from '../../../core/domain/suite.ts';
import { gradeChecks } from '../../../engine/grade/grade-checks.ts';
import type { DraftAssertion, DraftWarning, TriedAssertion } from './result.ts';

/** Limits so high that no run reaches them. */
const UNREACHABLE = { calls: 1000, tokens: 1_000_000 };
const MIN_EXPECT = 0.6;

/** Runs whose replies have no word in common. */
const UNRELATED_REPLIES = ['Qz', 'Done.', '7 kumquats'].map((text): Execution => {
  const blank = { id: 'probe', at: 0, request: '', model: null, durationMs: 0, next: null, branch: null };
  return { ...blank, steps: [{ kind: 'say', text }], tokens: NO_TOKENS, ownTokens: NO_TOKENS, ended: 'completed' };
});

function matchesAnyReply(says: string): boolean {
  const grades = gradeChecks([newAssertion({ id: 'probe', text: '', check: { says } })], UNRELATED_REPLIES);
  return grades.flat().every(({ outcome }) => outcome === 'met');
}

/** Whether the check is always true, in any run that meets `when`. */
function alwaysHolds(check: Check, when: Check | null): boolean {
  const inner = (part: Check): boolean => alwaysHolds(part, when);
  const given =
    when === null ? [] : 'all' in when ? [when, ...when.all] : 'order' in when ? [when, ...when.order] : [when];
  if (given.some((part) => isDeepStrictEqual(part, check))) return true;
  if ('says' in check) return matchesAnyReply(check.says);
  if ('all' in check) return check.all.every(inner);
  if ('any' in check) {
    const hasOpposite = (part: Check): boolean => check.any.some((other) => isDeepStrictEqual(other, { not: part }));
    return check.any.some((part) => inner(part) || hasOpposite(part));
  }
  if ('errors' in check) return check.errors.max >= UNREACHABLE.calls;
  if ('tokens' in check) return check.tokens.max >= UNREACHABLE.tokens;
  if (!('tool' in check) || (check.max ?? UNREACHABLE.calls) < UNREACHABLE.calls) return false;
  const isCalled = given.some((part) => 'tool' in part && part.tool === check.tool && part.max !== 0 && part.min !== 0);
  return (
    check.min === 0 ||
    (isCalled && (check.input ?? check.output ?? check.failed) === undefined && (check.min ?? 1) === 1)
  );
}

type OutcomeCounts = Pick<TriedAssertion, 'met' | 'unmet' | 'notApplicable'>;

function findWarning({ check, when }: Assertion, { met, unmet, notApplicable }: OutcomeCounts): DraftWarning | null {
  if (unmet === 0 && check !== null && alwaysHolds(check, when)) return 'cannot-fail';
  if (met + unmet === 0) return notApplicable > 0 ? 'never-applies' : null;
  return met === 0 ? 'never-holds' : null;
}

/** `grades` holds the candidate's grade in each of the first executions, in their order. */
export function summarizeGrades(
  { assertion, source }: DraftAssertion,
  grades: readonly Grade[],
  executions: readonly Execution[],
): TriedAssertion {
  const count = (wanted: GradeOutcome): number => grades.filter(({ outcome }) => outcome === wanted).length;
  const counts = { met: count('met'), unmet: count('unmet'), notApplicable: count('not-applicable') };
  const unmetIn = executions.flatMap(({ id }, index) => (grades[index]?.outcome === 'unmet' ? id : []));
  return {
    assertion,
    source,
    ...counts,
    cannotTell: count('cannot-tell'),
    errors: count('error'),
    unmetIn,
    mark: findWarning(assertion, counts),
  };
}

/** Grades without a model. A judged assertion gets a result only if its `when` rules out every execution. */
export function tryChecks(candidate: DraftAssertion, executions: readonly Execution[]): TriedAssertion {
  const grades = gradeChecks([candidate.assertion], executions).flat();
  const tried = summarizeGrades(candidate, grades.length === executions.length ? grades : [], executions);
  if (tried.source !== 'runs' || tried.unmet === 0) return tried;
  // With the default of 95%, a habit of only most runs would raise an alarm although nothing changed.
  const expect = Math.max(MIN_EXPECT, Math.floor((10 * tried.met) / (tried.met + tried.unmet)) / 10);
  return { ...tried, assertion: { ...tried.assertion, expect } };
}
