import { digest } from '../../../core/base/digest.ts';
import { UserError } from '../../../core/base/user-error.ts';
import type { Execution, RunSpan } from '../../../core/domain/execution.ts';
import { type Assertion, assertionFingerprint } from '../../../core/domain/suite.ts';
import { findAssessmentSuite } from '../../../engine/catalog/find-suite.ts';
import { loadSkillIndex } from '../../../engine/catalog/identity/load-skill-index.ts';
import { gradeChecks } from '../../../engine/grade/grade-checks.ts';
import { loadExecutionToGrade } from '../../../engine/incidents/stored-incidents.ts';
import { listUserGrades } from '../../../engine/store/user-grades.ts';
import type { Workspace } from '../../../engine/store/workspace.ts';
import { assessCabinetMember } from '../../assess/cabinet.ts';
import { type AssessmentTarget, loadTargetRuns, resolveAssessmentTarget } from '../../assess/target.ts';

/** A skill with assertions that only a judge can grade. */
export interface JudgedSkill {
  readonly skill: string;
  readonly assertions: readonly Assertion[];
  readonly turns: RunSpan;
  readonly truth: readonly string[] | undefined;
  /** The ids of its stored executions, newest first. */
  readonly executions: readonly string[];
}

/** An execution, with those of its assertions that need a judge. */
export interface SampledRun {
  readonly source: JudgedSkill;
  readonly execution: Execution;
  readonly assertions: readonly Assertion[];
}

/** The key of a user's grade. It changes with the assertion or the number of turns, which makes old grades lapse. */
export function userGradeKey({ turns }: JudgedSkill, assertion: Assertion): string {
  return digest(assertionFingerprint(assertion), `${turns}`);
}

async function loadJudgedSkill(workspace: Workspace, target: AssessmentTarget, file?: string): Promise<JudgedSkill> {
  const { suite } = findAssessmentSuite(workspace, target, file);
  const member = await assessCabinetMember(workspace, target, suite.assertions, 1);
  const runs = [...loadTargetRuns(workspace, target).values()].filter(({ gradable }) => gradable);
  return {
    skill: target.name,
    assertions: suite.assertions.filter(({ id, check }) => check === null && !member?.measured.has(id)),
    turns: suite.turns,
    truth: member?.scope,
    executions: runs.map(({ id }) => id).reverse(),
  };
}

export async function findJudgedSkill(workspace: Workspace, typed: string, suiteFile?: string): Promise<JudgedSkill> {
  return loadJudgedSkill(workspace, await resolveAssessmentTarget(workspace, typed), suiteFile);
}

/** Every skill that has run, most recently used first. A skill with a broken suite is skipped with a warning. */
export async function listJudgedSkills(workspace: Workspace, warn: (problem: string) => void): Promise<JudgedSkill[]> {
  const index = await loadSkillIndex(workspace);
  const sources: JudgedSkill[] = [];
  for (const target of index.used.map((identity) => ({ ...identity, index }))) {
    try {
      sources.push(await loadJudgedSkill(workspace, target));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      warn(`${target.name} is left out. ${error.message}`);
    }
  }
  return sources;
}

/** Null if the run is unfinished, or if `when` conditions settle every assertion and leave nothing to judge. */
export function loadSampledRun({ store, now }: Workspace, source: JudgedSkill, id: string): SampledRun | null {
  const execution = source.assertions.length > 0 ? loadExecutionToGrade(store, id, source, now()) : null;
  if (!execution || execution.ended === 'running') return null;
  const settled = gradeChecks(source.assertions, [execution]).flat();
  const assertions = source.assertions.filter((each) => !settled.some(({ assertion }) => assertion === each.id));
  return assertions.length > 0 ? { source, execution, assertions } : null;
}

/** The latest `size` executions, taken from each skill in turn, and every one that the user has graded. */
export function chooseSampledRuns(workspace: Workspace, sources: readonly JudgedSkill[], size: number): SampledRun[] {
  const graded = new Set(listUserGrades(workspace.store).map((grade) => `${grade.execution} ${grade.assertion}`));
  const interleaved = sources
    .flatMap((source) => {
      const keys = source.assertions.map((assertion) => userGradeKey(source, assertion));
      const isMarked = (id: string): boolean => keys.some((key) => graded.has(`${id} ${key}`));
      return source.executions.map((id, age) => ({ source, id, age, marked: isMarked(id) }));
    })
    .sort((a, b) => a.age - b.age);
  const chosen: SampledRun[] = [];
  for (const { source, id, marked } of interleaved) {
    const run = (marked || chosen.length < size) && loadSampledRun(workspace, source, id);
    if (run) chosen.push(run);
  }
  return chosen;
}
