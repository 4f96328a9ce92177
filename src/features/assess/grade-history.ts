import { digest } from '../../core/base/digest.ts';
import type { Execution, RunEnding, Tokens } from '../../core/domain/execution.ts';
import type { Grade } from '../../core/domain/grade.ts';
import { type GradedRun, type OutcomeCodes, outcomeAt, withOutcome } from '../../core/domain/graded-run.ts';
import { type Assertion, assertionFingerprint, type Suite } from '../../core/domain/suite.ts';
import { gradeChecks } from '../../engine/grade/grade-checks.ts';
import { loadExecutionToGrade } from '../../engine/incidents/stored-incidents.ts';
import { assignOutcomePositions, type GradedAssertion, updateOutcomeCodes } from '../../engine/store/outcomes.ts';
import type { Workspace } from '../../engine/store/workspace.ts';

/** A batch ends at either limit, which bounds the memory that its executions take. */
const BATCH_EXECUTIONS = 200;
const BATCH_STEPS = 5000;

/** Where each of a suite's assertions has its outcome in a run's stored outcomes (`marks`). */
export interface OutcomeLayout {
  readonly skill: string;
  readonly suite: Suite;
  /** By assertion id. */
  readonly positions: ReadonlyMap<string, number>;
  /** The positions of every judged assertion that the skill has ever had. */
  readonly judged: ReadonlySet<number>;
  readonly suiteId: string;
}

export interface LoadedRun {
  readonly run: GradedRun;
  readonly execution: Execution;
}

export interface RunWithGrades {
  readonly run: GradedRun;
  readonly ended: RunEnding;
  readonly tokens: Tokens;
  readonly grades: readonly Grade[];
}

export function buildOutcomeLayout({ store }: Workspace, skill: string, suite: Suite): OutcomeLayout {
  const fingerprintOf = (assertion: Assertion): string => digest(assertionFingerprint(assertion), `${suite.turns}`);
  const wanted = new Map<string, GradedAssertion>();
  for (const assertion of suite.assertions) {
    const fingerprint = fingerprintOf(assertion);
    const ids = [...(wanted.get(fingerprint)?.ids ?? []), assertion.id];
    wanted.set(fingerprint, { fingerprint, ids, judged: assertion.check === null });
  }
  const placed = assignOutcomePositions(store, skill, [...wanted.values()]);
  const inUse = placed.filter(({ fingerprint }) => wanted.has(fingerprint));
  return {
    skill,
    suite,
    positions: new Map(inUse.flatMap(({ ids, position }) => ids.map((id) => [id, position]))),
    judged: new Set(placed.filter(({ judged }) => judged).map(({ position }) => position)),
    suiteId: digest(...[...wanted.keys()].sort()),
  };
}

export function outcomePosition(layout: OutcomeLayout, assertion: string): number {
  return layout.positions.get(assertion) as number;
}

/** Null unless the run's execution is stored and has finished. */
export function loadFinishedRun({ store, now }: Workspace, layout: OutcomeLayout, run: GradedRun): LoadedRun | null {
  // Only a judge reads the exchange before the request.
  const isJudged = layout.suite.assertions.some(({ check }) => check === null);
  const execution = run.gradable ? loadExecutionToGrade(store, run.id, layout.suite, now(), isJudged) : null;
  return execution && execution.ended !== 'running' ? { run, execution } : null;
}

export function toExecutions(loaded: readonly LoadedRun[]): Execution[] {
  return loaded.map(({ execution }) => execution);
}

/** `grades` has a row for each of `loaded`. */
export function pairWithGrades(loaded: readonly LoadedRun[], grades: readonly Grade[][]): RunWithGrades[] {
  return loaded.map(({ run, execution }, row) => ({
    run,
    ended: execution.ended,
    tokens: execution.ownTokens,
    grades: grades[row] ?? [],
  }));
}

/** When an execution changes, checks are graded again for free. Paid grades from the judge are kept. */
function keepJudgedOutcomes(layout: OutcomeLayout, marks: OutcomeCodes): OutcomeCodes {
  return [...layout.judged].reduce((kept, position) => withOutcome(kept, position, outcomeAt(marks, position)), '');
}

function applyGrades(layout: OutcomeLayout, marks: OutcomeCodes, grades: readonly Grade[]): OutcomeCodes {
  return grades.reduce(
    (result, { assertion, outcome }) =>
      outcome === 'error' ? result : withOutcome(result, outcomePosition(layout, assertion), outcome),
    marks,
  );
}

/** Stores the grades that changed, and updates `runs` with them. */
export function saveRunGrades(
  { store }: Workspace,
  layout: OutcomeLayout,
  runs: Map<string, GradedRun>,
  graded: readonly RunWithGrades[],
): void {
  const changed = graded.filter(
    ({ run, grades }) => run.checkedStamp !== run.stamp || applyGrades(layout, run.marks, grades) !== run.marks,
  );
  const revised = updateOutcomeCodes(store, layout.skill, changed, ({ run, grades }, stored) =>
    applyGrades(
      layout,
      stored.checkedStamp === run.stamp ? stored.marks : keepJudgedOutcomes(layout, stored.marks),
      grades,
    ),
  );
  for (const run of revised) runs.set(run.id, run);
}

/**
 * Grades the checks of every execution that is new, has changed or lacks one, and updates `runs` with them. An
 * execution that has been erased keeps the outcomes that it had.
 */
export function gradeHistoryChecks(
  workspace: Workspace,
  layout: OutcomeLayout,
  runs: Map<string, GradedRun>,
  report?: (text: string) => void,
): void {
  const checks = layout.suite.assertions.filter(({ check }) => check !== null);
  const positions = checks.map(({ id }) => outcomePosition(layout, id));
  const due = [...runs.values()].filter(
    ({ gradable, checkedStamp, stamp, marks }) =>
      gradable && (checkedStamp !== stamp || positions.some((position) => outcomeAt(marks, position) === null)),
  );
  let batch: LoadedRun[] = [];
  let steps = 0;
  for (const [index, run] of due.entries()) {
    const loaded = loadFinishedRun(workspace, layout, run);
    if (loaded) batch.push(loaded);
    else runs.set(run.id, { ...run, gradable: false, marks: keepJudgedOutcomes(layout, run.marks) });
    steps += loaded?.execution.steps.length ?? 0;
    const isLast = index === due.length - 1;
    if (!isLast && batch.length < BATCH_EXECUTIONS && steps < BATCH_STEPS) continue;

    saveRunGrades(workspace, layout, runs, pairWithGrades(batch, gradeChecks(checks, toExecutions(batch))));
    [batch, steps] = [[], 0];
    if (!isLast) report?.(`Checking ${layout.skill}: ${index + 1} of ${due.length} runs`);
  }
}
