import { UserError } from '../../../core/base/user-error.ts';
import type { DecidedOutcome } from '../../../core/domain/grade.ts';
import { shortId } from '../../../core/domain/invocation.ts';
import type { Assertion } from '../../../core/domain/suite.ts';
import type { Store } from '../../../engine/store/store.ts';
import { listUserGrades, saveUserGrade } from '../../../engine/store/user-grades.ts';
import type { Workspace } from '../../../engine/store/workspace.ts';
import { findInvocation } from '../../history/find-invocation.ts';
import { type JudgedSkill, loadSampledRun, type SampledRun, userGradeKey } from './sample.ts';

/** A grade from the command line. A null outcome removes an earlier grade. */
export interface UserGradeInput {
  readonly execution: string;
  readonly assertion: string;
  readonly outcome: DecidedOutcome | null;
}

/** Loads the user's grades once, and returns a lookup function. */
export function loadUserGradeLookup(store: Store): (run: SampledRun, assertion: Assertion) => DecidedOutcome | null {
  const stored = new Map(listUserGrades(store).map((each) => [`${each.execution} ${each.assertion}`, each.outcome]));
  return ({ source, execution }, assertion) => stored.get(`${execution.id} ${userGradeKey(source, assertion)}`) ?? null;
}

export function recordUserGrade(
  store: Store,
  { source, execution }: SampledRun,
  assertion: Assertion,
  outcome: DecidedOutcome | null,
): void {
  saveUserGrade(store, execution.id, userGradeKey(source, assertion), outcome);
}

function findGradedAssertion(
  workspace: Workspace,
  sources: readonly JudgedSkill[],
  given: UserGradeInput,
): [SampledRun, Assertion] {
  const { id, skill } = findInvocation(workspace.store, given.execution);
  const source = sources.find(({ executions }) => executions.includes(id));
  const run = source && loadSampledRun(workspace, source, id);
  if (!run) {
    throw new UserError(
      `${shortId(id)}, a run of ${skill}, has nothing for a judge to grade here.`,
      'It must be a finished, stored run of the skill that is calibrated, and its suite needs an assertion with no check.',
    );
  }
  const assertion = run.assertions.find((each) => each.id === given.assertion);
  if (assertion) return [run, assertion];
  const ids = run.assertions.map((each) => each.id).join(', ');
  throw new UserError(
    `"${given.assertion}" is not an assertion that the judge grades in ${shortId(id)}.`,
    `Give one of: ${ids}.`,
  );
}

/** Saves all the grades, or none if one is invalid. */
export function recordUserGradeInputs(
  workspace: Workspace,
  sources: readonly JudgedSkill[],
  grades: readonly UserGradeInput[],
): void {
  const located = grades.map((given) => [...findGradedAssertion(workspace, sources, given), given.outcome] as const);
  workspace.store.write(() => {
    for (const grade of located) recordUserGrade(workspace.store, ...grade);
  });
}
