import { DEFAULT_MIN_SAMPLE, DEFAULT_SAMPLE } from '../../core/domain/assessment.ts';
import { type FolderVersion, withFolderRevisions } from '../../core/domain/folder-version.ts';
import type { GradedRun } from '../../core/domain/graded-run.ts';
import { findAssessmentSuite } from '../../engine/catalog/find-suite.ts';
import { listFolderVersions, recordFolderVersions } from '../../engine/catalog/versions/record-versions.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { assessCabinetMember, type CabinetMemberResults } from './cabinet.ts';
import { buildOutcomeLayout, type LoadedRun, type OutcomeLayout } from './grade-history.ts';
import type { AssessOptions } from './options.ts';
import { loadSample, type SampleOptions } from './sample.ts';
import { type AssessmentTarget, loadTargetRuns } from './target.ts';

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
  const loaded = [...runs.values()];
  const revised = withFolderRevisions(versions, loaded);
  if (revised !== loaded) for (const run of revised) runs.set(run.id, run);
  const sample = loadSample(workspace, layout, runs.values(), sampling);
  return { sampling, suite, origin, file, member, layout, runs, sample, versions };
}
