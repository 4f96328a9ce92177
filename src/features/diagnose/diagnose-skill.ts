import { describePeriod, isInPeriod, type Period } from '../../core/base/time.ts';
import { summarizeCost } from '../../core/domain/cost.ts';
import { toBodyRevision } from '../../core/domain/folder-version.ts';
import type { Incident } from '../../core/domain/incident.ts';
import type { Diagnosis, OtherTrouble, Problem } from '../../core/domain/problem.ts';
import type { SkillIdentity } from '../../engine/catalog/identity/types.ts';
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
  invocations: readonly Pick<DiagnosedRun, 'id' | 'at' | 'revision'>[],
  costPeriod: Period = {},
): Diagnosis {
  const summaries = loadRunSummaries(
    workspace,
    invocations.map(({ id }) => id),
  );
  const runs = invocations.flatMap(({ id, at, revision }): DiagnosedRun | [] => {
    const summary = summaries.get(id);
    // Causes are traced through the body's text, and through the other files as they are installed.
    return summary
      ? {
          id,
          at,
          revision: revision && toBodyRevision(revision),
          ended: summary.ended,
          incidents: summary.incidents,
          secondLook: summary.secondLook,
        }
      : [];
  });
  const problems = findProblems(workspace, target, runs);
  const troubled = runs.filter(({ incidents }) => incidents.some(isOwnTrouble));
  return {
    problems,
    trouble: { runs: troubled.length, of: runs.length },
    otherTrouble: listOtherTrouble(troubled, problems),
    troubleInLoadedSkills: runs.filter(({ id }) => summaries.get(id)?.trouble).length - troubled.length,
    secondLooks: runs.filter(({ secondLook }) => secondLook).length,
    cost: summarizeCost(
      runs.flatMap(({ id, at }) => (isInPeriod(at, costPeriod) && summaries.get(id)) || []),
      workspace.config.prices,
    ),
    ...(describePeriod(costPeriod) !== '' && { costPeriod: describePeriod(costPeriod) }),
  };
}
