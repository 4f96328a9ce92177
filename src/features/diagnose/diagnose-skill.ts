import { describePeriod, isInPeriod, type Period } from '../../core/base/time.ts';
import { summarizeCost } from '../../core/domain/cost-summary.ts';
import { toBodyRevision } from '../../core/domain/folder-version.ts';
import type { Incident } from '../../core/domain/incident.ts';
import type { Diagnosis, OtherTrouble, Problem } from '../../core/domain/problem.ts';
import type { RunSummary } from '../../core/domain/run-summary.ts';
import type { SkillIdentity } from '../../engine/catalog/identity/types.ts';
import type { StampedRun } from '../../engine/store/run-summaries.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { findProblems, toEvidence } from './find-problems.ts';
import type { DiagnosedRun } from './group-incidents.ts';
import { loadRunSummaries } from './run-summaries.ts';

const MAX_OTHER_TROUBLE = 5;

const isOwnTrouble = ({ own, trouble }: Incident): boolean => own && trouble;

function listOtherTrouble(troubled: readonly DiagnosedRun[], problems: readonly Problem[]): OtherTrouble[] {
  const explained = new Set(problems.flatMap(({ kind, executions }) => executions.map((id) => `${kind} ${id}`)));
  const others = troubled.flatMap((run) => {
    const left = run.incidents.filter((each) => isOwnTrouble(each) && !explained.has(`${each.kind} ${run.id}`));
    const incident = left.find(({ byUser, quote }) => byUser && quote !== '') ?? left[0];
    return incident ? { ...toEvidence({ run, incident }), kind: incident.kind } : [];
  });
  return others.slice(-MAX_OTHER_TROUBLE).reverse();
}

/** What went wrong in a skill's own runs, which are given oldest first. Those that are not stored are left out. */
export function diagnoseSkill(
  workspace: Pick<Workspace, 'store' | 'now' | 'config'>,
  target: SkillIdentity,
  invocations: readonly (StampedRun & Pick<DiagnosedRun, 'at' | 'revision'>)[],
  costPeriod: Period = {},
): Diagnosis {
  const summaries = loadRunSummaries(workspace, invocations);
  const runs: DiagnosedRun[] = [];
  const costed: RunSummary[] = [];
  for (const { id, at, revision } of invocations) {
    const summary = summaries.get(id);
    if (!summary) continue;
    const { ended, incidents, secondLook } = summary;
    // Causes are traced through the body's text, and through the other files as they are installed.
    runs.push({ id, at, revision: revision && toBodyRevision(revision), ended, incidents, secondLook });
    if (isInPeriod(at, costPeriod)) costed.push(summary);
  }
  const problems = findProblems(workspace, target, runs);
  const troubled = runs.filter(({ incidents }) => incidents.some(isOwnTrouble));
  return {
    problems,
    trouble: { runs: troubled.length, of: runs.length },
    otherTrouble: listOtherTrouble(troubled, problems),
    troubleInLoadedSkills: [...summaries.values()].filter(({ trouble }) => trouble).length - troubled.length,
    secondLooks: runs.filter(({ secondLook }) => secondLook).length,
    cost: summarizeCost(costed, workspace.config.prices),
    ...(describePeriod(costPeriod) !== '' && { costPeriod: describePeriod(costPeriod) }),
  };
}
