import { digest } from '../../core/base/digest.ts';
import { pluralize } from '../../core/base/strings.ts';
import { isInFuture, type Period } from '../../core/base/time.ts';
import {
  type Assessment,
  type AssessmentRecord,
  DEFAULT_MIN_SAMPLE,
  DEFAULT_SAMPLE,
} from '../../core/domain/assessment.ts';
import type { Execution } from '../../core/domain/execution.ts';
import { type FolderVersion, findInstalledRevision, withFolderRevisions } from '../../core/domain/folder-version.ts';
import type { Grade } from '../../core/domain/grade.ts';
import { countUsesByAgent, MAIN_AGENT } from '../../core/domain/invocation.ts';
import type { CostEstimate } from '../../core/domain/model-call.ts';
import { type GradedRun, outcomeAt } from '../../core/domain/outcome-codes.ts';
import { summarizeVerdicts } from '../../core/domain/verdict.ts';
import { toNamedSkill } from '../../engine/catalog/editable.ts';
import { findAssessmentSuite, newSuitePath } from '../../engine/catalog/find-suite.ts';
import { findDeniedProject } from '../../engine/catalog/identity/denied-projects.ts';
import { listFolderVersions, recordFolderVersions } from '../../engine/catalog/versions/record-versions.ts';
import { gradeChecks } from '../../engine/grade/checks.ts';
import { createGrader, type GradeOptions } from '../../engine/grade/grader.ts';
import type { Model } from '../../engine/llm/model.ts';
import { saveAssessment } from '../../engine/store/assessments.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { diagnoseSkill } from '../diagnose/diagnose-skill.ts';
import { addSecondLookToGrading } from '../diagnose/second-look/ask.ts';
import { findMissedUses } from '../missed/find-missed.ts';
import { activityFindings } from './activity-findings.ts';
import { logAssessment, readAssessmentLogs } from './assessment-log.ts';
import { assessCabinetMember, type CabinetMemberResults } from './cabinet.ts';
import { correctionFindings } from './correction-findings.ts';
import { gradingFindings, missingSuiteFindings, revisionFindings } from './coverage-findings.ts';
import { addEditsToDecline, checkForDeclines } from './declines.ts';
import {
  buildOutcomeLayout,
  gradeHistoryChecks,
  type LoadedRun,
  type OutcomeLayout,
  outcomePosition,
  pairWithGrades,
  type RunWithGrades,
  saveRunGrades,
  toExecutions,
} from './grade-history.ts';
import { healthFindings } from './health-findings.ts';
import { findUnstoredRates } from './logged-rates.ts';
import { findLastHealthyBody, findLastHealthyRevision, healthByRevision } from './revision-health.ts';
import { assessAssertions, loadSample, type SampleOptions } from './sample.ts';
import { type AssessmentTarget, listOwnAssessments, loadTargetRuns, skillCopyKey } from './target.ts';

export interface AssessOptions extends Partial<SampleOptions> {
  readonly judge: Model;
  /** A suite file to use instead of the skill's own. */
  readonly assertions?: string;
  /** Only this agent's runs. The result is not the skill's whole health, so it is neither stored nor logged. */
  readonly agent?: string;
  /** The runs whose cost is counted. By default all. */
  readonly costPeriod?: Period;
  /** False leaves the Assessment Log alone. */
  readonly log?: boolean;
  /** Called with the cost of the sample's uncached grades, before anything is spent. */
  readonly beforeSpending?: (estimate: CostEstimate) => Promise<void>;
  /** When the judge gives no grade, use the outcome that any judge gave the same run before. */
  readonly earlierGrades?: boolean;
  /** Whether the calls that grade runs also take a second look at them. By default as in the config. */
  readonly secondLook?: boolean;
  readonly report?: (progress: string) => void;
}

/** An assessment with the history behind it. */
export interface AssessmentWithRuns {
  readonly assessment: Assessment;
  /** Oldest first. */
  readonly runs: readonly GradedRun[];
  /** The positions of the suite's assertions in each run's stored outcomes. */
  readonly positions: readonly number[];
}

function toGradeOptions(workspace: Workspace, options: AssessOptions, truth?: readonly string[]): GradeOptions {
  const { judge, secondLook = workspace.config.judge.secondLook } = options;
  return { truth, extraQuestion: secondLook ? addSecondLookToGrading(workspace, judge) : undefined };
}

/** For each execution, one grade per assertion. */
async function gradeSample(
  workspace: Workspace,
  { suite, skill }: OutcomeLayout,
  executions: readonly Execution[],
  truth: readonly string[] | undefined,
  options: AssessOptions,
): Promise<Grade[][]> {
  // Grading all executions in one call sets up the regex timeout only once, which speeds up audits.
  if (suite.assertions.every(({ check }) => check !== null)) return gradeChecks(suite.assertions, executions);
  const grader = createGrader(workspace.store, options.judge);
  const gradeOptions = toGradeOptions(workspace, options, truth);
  if (options.beforeSpending) {
    const estimate = grader.estimate(executions, suite.assertions, gradeOptions);
    await options.beforeSpending(estimate);
    if (estimate.calls > 0 && !options.judge.stopped())
      options.report?.(`Judging ${pluralize(estimate.calls, 'run')} of ${skill}`);
  }
  return Promise.all(executions.map((execution) => grader.grade(execution, suite.assertions, gradeOptions)));
}

function fillFromEarlierGrades(layout: OutcomeLayout, { grades, ...graded }: RunWithGrades): RunWithGrades {
  const filled = grades.map((grade): Grade => {
    const outcome = grade.outcome === 'error' && outcomeAt(graded.run.marks, outcomePosition(layout, grade.assertion));
    return outcome ? { ...grade, outcome, reason: 'As it was graded in an earlier assessment.' } : grade;
  });
  return { ...graded, grades: filled };
}

/** Stores the record, unless it is empty or already stored. Returns the trend that ends with it, as first stored. */
function saveAndListTrend(
  { store, now }: Workspace,
  target: AssessmentTarget,
  record: AssessmentRecord,
): AssessmentRecord[] {
  const stored = listOwnAssessments(store, target).filter(({ at }) => !isInFuture(at, now()));
  if (record.sampled === 0 && record.passRate === null) return stored;
  const known = stored.find(({ id }) => id === record.id);
  if (!known) saveAssessment(store, record);
  return [...stored.filter((other) => other !== known), known ?? record];
}

interface PreparedSample extends ReturnType<typeof findAssessmentSuite> {
  readonly sampling: SampleOptions;
  readonly member: CabinetMemberResults | null;
  /** Of the assertions that are graded on runs, which leaves out those that a triage history answers. */
  readonly layout: OutcomeLayout;
  readonly runs: Map<string, GradedRun>;
  readonly sample: readonly LoadedRun[];
  readonly versions: readonly FolderVersion[];
}

export async function prepareSample(
  workspace: Workspace,
  target: AssessmentTarget,
  options: AssessOptions,
): Promise<PreparedSample> {
  const { sample: size = DEFAULT_SAMPLE, minSample = DEFAULT_MIN_SAMPLE, anyRevision = false } = options;
  const sampling = { sample: size, minSample, anyRevision };
  const { name } = target;
  const { suite, origin, file } = findAssessmentSuite(workspace, target, options.assertions);
  const member = await assessCabinetMember(workspace, target, suite.assertions, minSample);
  const runAssertions = suite.assertions.filter(({ id }) => !member?.measured.has(id));
  const layout = buildOutcomeLayout(workspace, name, { ...suite, assertions: runAssertions });
  await recordFolderVersions(workspace, target.skill ? [target.skill] : [], target.index);
  const versions = listFolderVersions(workspace.store, target);
  const runs = loadTargetRuns(workspace, target, options.agent);
  for (const run of withFolderRevisions(versions, [...runs.values()])) runs.set(run.id, run);
  const sample = loadSample(workspace, layout, runs.values(), sampling);
  return { sampling, suite, origin, file, member, layout, runs, sample, versions };
}

/** What judging the sample would cost now. It calls no model, and stores no assessment or log. */
export async function estimateAssessment(
  workspace: Workspace,
  target: AssessmentTarget,
  options: AssessOptions,
): Promise<CostEstimate> {
  const { sample, layout, member } = await prepareSample(workspace, target, options);
  const grader = createGrader(workspace.store, options.judge);
  return grader.estimate(
    toExecutions(sample),
    layout.suite.assertions,
    toGradeOptions(workspace, options, member?.scope),
  );
}

/**
 * Grades a skill's past runs, stores the assessment and writes its log. It loads only the sample and the executions
 * that it has not checked before. A suite that cannot be read throws a `UserError`.
 */
export async function assessSkillWithRuns(
  workspace: Workspace,
  target: AssessmentTarget,
  options: AssessOptions,
): Promise<AssessmentWithRuns> {
  const { name, skill } = target;
  const { sampling, suite, origin, file, member, layout, runs, sample, versions } = await prepareSample(
    workspace,
    target,
    options,
  );
  const { minSample } = sampling;
  const fresh = pairWithGrades(
    sample,
    await gradeSample(workspace, layout, toExecutions(sample), member?.scope, options),
  );
  saveRunGrades(workspace, layout, runs, fresh);
  // Done after the sample, which usually covers every new run already.
  gradeHistoryChecks(workspace, layout, runs, options.report);
  const graded = options.earlierGrades ? fresh.map((each) => fillFromEarlierGrades(layout, each)) : fresh;

  const positions = [...layout.positions.values()];
  const watched = [...runs.values()].filter(({ marks }) => positions.some((at) => outcomeAt(marks, at) !== null));
  const byRuns = assessAssertions(layout.suite.assertions, graded, minSample);
  const assertions = suite.assertions.flatMap(
    ({ id }) => member?.measured.get(id) ?? byRuns.filter((assertion) => assertion.id === id),
  );
  const summary = summarizeVerdicts(assertions.map(({ verdict }) => verdict));
  // The alarm ignores triage results, because a battle cannot replay them.
  const { alarm, declines } = checkForDeclines(layout, watched, byRuns, minSample);
  const installedRevision = skill && findInstalledRevision(versions, skill);
  const measures = [...(member?.measured.values() ?? [])].map(({ id, met, unmet }) => `${id} ${met} ${unmet}`);
  const outcomes = byRuns.map(
    ({ verdict, evidence }) => `${verdict} ${evidence.map((each) => each.execution + each.outcome)}`,
  );
  const record: AssessmentRecord = {
    skill: name,
    revision: sample.length > 0 ? (sample.find(({ run }) => run.revision)?.run.revision ?? null) : installedRevision,
    sampled: sample.length,
    ...summary,
    alarm,
    id: digest(layout.suiteId, alarm, ...outcomes.sort(), ...measures),
    at: workspace.now(),
    copy: skillCopyKey(target),
    suiteId: layout.suiteId,
  };
  const { agent } = options;
  const deniedProject = findDeniedProject(target);
  // With some of its runs left out, or its own suite out of reach, this must not stand as the skill's latest health.
  const isPartial = Boolean(agent || deniedProject);
  const trend = isPartial ? [] : saveAndListTrend(workspace, target, record);
  const revisions = healthByRevision(watched, positions, sampling);
  const assessed = {
    ...record,
    ...(agent && { agent }),
    ...(deniedProject && { deniedProject }),
    ...diagnoseSkill(workspace, target, [...runs.values()], options.costPeriod),
    path: skill?.path ?? null,
    installedRevision,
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
    declines: await Promise.all(declines.map((each) => addEditsToDecline(workspace.store, target, versions, each))),
    revisions,
    lastHealthyRevision:
      findLastHealthyRevision(record.revision, revisions, trend) ??
      findLastHealthyBody(record.revision, watched, positions, sampling),
  };
  const allRuns = [...runs.values()];
  const findings = [
    ...(member?.findings ?? []),
    ...healthFindings(assessed),
    ...(await correctionFindings(workspace, target, allRuns, sample)),
    // How often the skill is used cannot be told from one agent's runs.
    ...[...activityFindings(workspace, target, allRuns, sample)].filter(({ kind }) => !agent || kind === 'interrupted'),
    ...revisionFindings(assessed),
    ...gradingFindings(assessed, options.judge),
    ...(deniedProject
      ? []
      : missingSuiteFindings(
          { ...assessed, skill: target.chosenAs ?? name },
          newSuitePath(workspace.paths, toNamedSkill(name, skill)),
        )),
  ];
  const logged = isPartial ? [] : findUnstoredRates(readAssessmentLogs(workspace.paths.state, skill, record), trend);
  const unlogged = { ...assessed, findings, trend, logged, log: null, battle: null };
  const assessment = options.log === false || isPartial ? unlogged : logAssessment(workspace, skill, unlogged);
  return { assessment, runs: allRuns, positions };
}

export async function assessSkill(
  workspace: Workspace,
  target: AssessmentTarget,
  options: AssessOptions,
): Promise<Assessment> {
  const { assessment } = await assessSkillWithRuns(workspace, target, options);
  const usedBy = countUsesByAgent(target.uses);
  const hasOtherAgent = Object.keys(usedBy).some((agent) => agent !== MAIN_AGENT);
  const missed = options.agent ? null : findMissedUses(workspace.store, target);
  return { ...assessment, missed, ...(hasOtherAgent && { usedBy }) };
}
