import { digest } from '../../core/base/digest.ts';
import { counted } from '../../core/base/strings.ts';
import {
  type Assessment,
  type AssessmentRecord,
  DEFAULT_MIN_SAMPLE,
  DEFAULT_SAMPLE,
} from '../../core/domain/assessment.ts';
import { type Decline, findDecline, type Observation } from '../../core/domain/decline.ts';
import type { Execution } from '../../core/domain/execution.ts';
import type { Grade } from '../../core/domain/grade.ts';
import { outcomeAt, type Run } from '../../core/domain/outcome-codes.ts';
import type { Estimate } from '../../core/domain/model-call.ts';
import { alarmOf, summarise } from '../../core/domain/verdict.ts';
import { namedSkill } from '../../engine/catalog/editable.ts';
import { findAssessmentSuite, newSuiteFile } from '../../engine/catalog/find-suite.ts';
import { gradeChecks } from '../../engine/grade/checks.ts';
import { createGrader } from '../../engine/grade/grader.ts';
import type { Model } from '../../engine/llm/model.ts';
import { listAssessments, saveAssessment } from '../../engine/store/assessments.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { activityFindings } from './activity-findings.ts';
import { examineMember, type Member } from './cabinet.ts';
import { gradingFindings, missingSuiteFindings, revisionFindings } from './coverage-findings.ts';
import { healthFindings } from './health-findings.ts';
import {
  executionsOf,
  type Graded,
  gradeHistory,
  keepGrades,
  type Layout,
  type Loaded,
  layOut,
  positionOf,
  withGrades,
} from './grade-history.ts';
import { logAssessment, readLogs } from './assessment-log.ts';
import { unstoredRates } from './logged-rates.ts';
import { otherEvidence } from './correction-findings.ts';
import { healthByRevision, lastHealthyRevision } from './revision-health.ts';
import { assessAssertions, loadSample, type Sampling } from './sample.ts';
import { copyOf, runsOf, type Target } from './target.ts';

export interface AssessOptions extends Partial<Sampling> {
  readonly judge: Model;
  /** A suite file to use instead of the skill's own. */
  readonly assertions?: string;
  /** False leaves the Assessment Log alone. */
  readonly log?: boolean;
  /** Called with the cost of the sample's uncached grades, before anything is spent. */
  readonly beforeSpending?: (estimate: Estimate) => Promise<void>;
  /** When the judge gives no grade, use the outcome that any judge gave the same run before. */
  readonly earlierGrades?: boolean;
  readonly report?: (progress: string) => void;
}

/** An assessment with the history behind it. */
export interface Examined {
  readonly assessment: Assessment;
  /** Oldest first. */
  readonly runs: readonly Run[];
  /** The positions of the suite's assertions in each run's stored outcomes. */
  readonly positions: readonly number[];
}

/** For each execution, one grade per assertion. */
async function gradeSample(
  { store }: Workspace,
  { suite, skill }: Layout,
  executions: readonly Execution[],
  truth: readonly string[] | undefined,
  options: AssessOptions,
): Promise<Grade[][]> {
  // Grading all executions in one call sets up the regex timeout only once, which speeds up audits.
  if (suite.assertions.every(({ check }) => check !== null)) return gradeChecks(suite.assertions, executions);
  const grader = createGrader(store, options.judge);
  if (options.beforeSpending) {
    const estimate = grader.estimate(executions, suite.assertions, { truth });
    await options.beforeSpending(estimate);
    if (estimate.calls > 0 && !options.judge.stopped())
      options.report?.(`Judging ${counted(estimate.calls, 'run')} of ${skill}`);
  }
  return Promise.all(executions.map((execution) => grader.grade(execution, suite.assertions, { truth })));
}

function fillFromEarlierGrades(layout: Layout, { grades, ...graded }: Graded): Graded {
  const filled = grades.map((grade): Grade => {
    const outcome = grade.outcome === 'error' && outcomeAt(graded.run.marks, positionOf(layout, grade.assertion));
    return outcome ? { ...grade, outcome, reason: 'As it was graded in an earlier assessment.' } : grade;
  });
  return { ...graded, grades: filled };
}

function findDeclines(layout: Layout, runs: readonly Run[]): Decline[] {
  return layout.suite.assertions.flatMap(({ id, expect }) => {
    const position = positionOf(layout, id);
    const observations: Observation[] = [];
    for (const run of runs) {
      const outcome = outcomeAt(run.marks, position);
      if (outcome === 'met' || outcome === 'unmet') observations.push({ run, held: outcome === 'met' });
    }
    return findDecline(id, expect, observations) ?? [];
  });
}

/** Stores the record, unless it is empty or already stored. Returns the trend that ends with it, as first stored. */
function saveAndListTrend({ store }: Workspace, record: AssessmentRecord): AssessmentRecord[] {
  const stored = listAssessments(store, record.skill, record.copy);
  if (record.sampled === 0 && record.passRate === null) return stored;
  const known = stored.find(({ id }) => id === record.id);
  if (!known) saveAssessment(store, record);
  return [...stored.filter((other) => other !== known), known ?? record];
}

interface PreparedSample extends ReturnType<typeof findAssessmentSuite> {
  readonly sampling: Sampling;
  readonly member: Member | null;
  /** Of the assertions that are graded on runs, which leaves out those that a triage history answers. */
  readonly layout: Layout;
  readonly runs: Map<string, Run>;
  readonly sample: readonly Loaded[];
}

async function prepareSample(workspace: Workspace, target: Target, options: AssessOptions): Promise<PreparedSample> {
  const { sample: size = DEFAULT_SAMPLE, minSample = DEFAULT_MIN_SAMPLE, anyRevision = false } = options;
  const sampling = { sample: size, minSample, anyRevision };
  const { name } = target;
  const { suite, origin, file } = findAssessmentSuite(workspace, target, options.assertions);
  const member = await examineMember(workspace, target, suite.assertions, minSample);
  const runAssertions = suite.assertions.filter(({ id }) => !member?.measured.has(id));
  const layout = layOut(workspace, name, { ...suite, assertions: runAssertions });
  const runs = runsOf(workspace.store, target);
  const sample = loadSample(workspace, layout, runs.values(), sampling);
  return { sampling, suite, origin, file, member, layout, runs, sample };
}

/** What judging the sample would cost now. It calls no model, and stores no assessment or log. */
export async function estimateAssessment(
  workspace: Workspace,
  target: Target,
  options: AssessOptions,
): Promise<Estimate> {
  const { sample, layout, member } = await prepareSample(workspace, target, options);
  const grader = createGrader(workspace.store, options.judge);
  return grader.estimate(executionsOf(sample), layout.suite.assertions, { truth: member?.scope });
}

/**
 * Grades a skill's past runs, stores the assessment and writes its log. It loads only the sample and the executions
 * that it has not checked before. A suite that cannot be read throws a `UserError`.
 */
export async function examineSkill(workspace: Workspace, target: Target, options: AssessOptions): Promise<Examined> {
  const { name, skill } = target;
  const { sampling, suite, origin, file, member, layout, runs, sample } = await prepareSample(
    workspace,
    target,
    options,
  );
  const { minSample } = sampling;
  const fresh = withGrades(sample, await gradeSample(workspace, layout, executionsOf(sample), member?.scope, options));
  keepGrades(workspace, layout, runs, fresh);
  // Done after the sample, which usually covers every new run already.
  gradeHistory(workspace, layout, runs, options.report);
  const graded = options.earlierGrades ? fresh.map((each) => fillFromEarlierGrades(layout, each)) : fresh;

  const positions = [...layout.positions.values()];
  const watched = [...runs.values()].filter(({ marks }) => positions.some((at) => outcomeAt(marks, at) !== null));
  const byRuns = assessAssertions(layout.suite.assertions, graded, minSample);
  const assertions = suite.assertions.flatMap(
    ({ id }) => member?.measured.get(id) ?? byRuns.filter((assertion) => assertion.id === id),
  );
  const summary = summarise(assertions.map(({ verdict }) => verdict));
  const declines = findDeclines(layout, watched);
  // The alarm ignores triage results, because a battle cannot replay them.
  const alarm = alarmOf(summarise(byRuns.map(({ verdict }) => verdict)).health, declines.length);
  const measures = [...(member?.measured.values() ?? [])].map(({ id, met, unmet }) => `${id} ${met} ${unmet}`);
  const outcomes = byRuns.map(
    ({ verdict, evidence }) => `${verdict} ${evidence.map((each) => each.execution + each.outcome)}`,
  );
  const record: AssessmentRecord = {
    skill: name,
    revision:
      sample.length > 0 ? (sample.find(({ run }) => run.revision)?.run.revision ?? null) : (skill?.revision ?? null),
    sampled: sample.length,
    ...summary,
    alarm,
    id: digest(layout.suiteId, alarm, ...outcomes.sort(), ...measures),
    at: workspace.now(),
    copy: copyOf(target),
    suiteId: layout.suiteId,
  };
  const trend = saveAndListTrend(workspace, record);
  const revisions = healthByRevision(watched, positions, sampling);
  const assessed = {
    ...record,
    path: skill?.path ?? null,
    installedRevision: skill?.revision ?? null,
    suite: { origin, file },
    minSample,
    sample: sample.map(({ run: { id, at, revision }, execution }) => ({
      execution: id,
      at,
      revision,
      ended: execution.ended,
    })),
    watched: watched.length,
    assertions,
    declines,
    revisions,
    lastHealthyRevision: lastHealthyRevision(record.revision, revisions, trend),
  };
  const allRuns = [...runs.values()];
  const findings = [
    ...(member?.findings ?? []),
    ...healthFindings(assessed),
    ...(await otherEvidence(workspace, target, allRuns, sample)),
    ...activityFindings(workspace, target, allRuns, sample),
    ...revisionFindings(assessed),
    ...gradingFindings(assessed, options.judge),
    ...missingSuiteFindings(assessed, newSuiteFile(workspace.paths, namedSkill(name, skill))),
  ];
  const logged = unstoredRates(readLogs(workspace.paths.state, skill, record), trend);
  const unlogged = { ...assessed, findings, trend, logged, log: null, battle: null };
  const assessment = options.log === false ? unlogged : logAssessment(workspace, skill, unlogged);
  return { assessment, runs: allRuns, positions };
}

export async function assessSkill(workspace: Workspace, target: Target, options: AssessOptions): Promise<Assessment> {
  return (await examineSkill(workspace, target, options)).assessment;
}
