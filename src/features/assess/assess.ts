import { digest } from '../../core/base/digest.ts';
import { isInFuture } from '../../core/base/time.ts';
import type { Assessment, AssessmentRecord } from '../../core/domain/assessment.ts';
import { findInstalledRevision } from '../../core/domain/folder-version.ts';
import { type GradedRun, outcomeAt } from '../../core/domain/graded-run.ts';
import { countUsesByAgent, MAIN_AGENT } from '../../core/domain/invocation.ts';
import { summarizeVerdicts } from '../../core/domain/verdict.ts';
import { toNamedSkill } from '../../engine/catalog/editable.ts';
import { newSuitePath } from '../../engine/catalog/find-suite.ts';
import { findDeniedProject } from '../../engine/catalog/identity/denied-projects.ts';
import { saveAssessment } from '../../engine/store/assessments.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { diagnoseSkill } from '../diagnose/diagnose-skill.ts';
import { findMissedUses } from '../missed/find-missed.ts';
import { activityFindings } from './activity-findings.ts';
import { logAssessment, readAssessmentLogs } from './assessment-log.ts';
import { correctionFindings } from './correction-findings.ts';
import { gradingFindings, missingSuiteFindings, revisionFindings } from './coverage-findings.ts';
import { addEditsToDecline, checkForDeclines } from './declines.ts';
import { gradeHistoryChecks, pairWithGrades, saveRunGrades, toExecutions } from './grade-history.ts';
import { fillFromEarlierGrades, gradeSample } from './grade-sample.ts';
import { healthFindings } from './health-findings.ts';
import { findUnstoredRates } from './logged-rates.ts';
import type { AssessOptions } from './options.ts';
import { prepareSample } from './prepare-sample.ts';
import { findLastHealthyBody, findLastHealthyRevision, healthByRevision } from './revision-health.ts';
import { assessAssertions } from './sample.ts';
import { type AssessmentTarget, listOwnAssessments, skillCopyKey } from './target.ts';

/** An assessment with the history behind it. */
export interface AssessmentWithRuns {
  readonly assessment: Assessment;
  /** Oldest first. */
  readonly runs: readonly GradedRun[];
  /** The positions of the suite's assertions in each run's stored outcomes. */
  readonly positions: readonly number[];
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
