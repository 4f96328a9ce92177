import { groupBy } from '../../core/base/maps.ts';
import { isInPeriod, type Period } from '../../core/base/time.ts';
import { type CostSummary, summarizeCost } from '../../core/domain/cost-summary.ts';
import { loadSkillIndex } from '../../engine/catalog/identity/load-skill-index.ts';
import type { SkillOrigin } from '../../engine/catalog/identity/types.ts';
import { listInvocations } from '../../engine/store/invocations.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { loadRunSummaries } from '../diagnose/run-summaries.ts';

export interface SkillCost extends CostSummary {
  readonly skill: string;
  readonly kind: SkillOrigin['kind'];
  /** The project that owns it, or for `unknown` the one that it ran in. */
  readonly project: string | null;
}

export interface CostReport {
  readonly period: Period;
  /** The costliest first. */
  readonly skills: readonly SkillCost[];
  readonly total: CostSummary;
  /** Invocations in the period whose run is not stored, and whose cost is therefore unknown. */
  readonly unstoredRuns: number;
}

/** What each skill's own part of its runs cost, in every project. No token counts twice. */
export async function buildCostReport(workspace: Workspace, period: Period, agent?: string): Promise<CostReport> {
  const { store, config } = workspace;
  const index = await loadSkillIndex(workspace);
  const invocations = listInvocations(store, { since: period.since, agent }).filter(({ at }) => isInPeriod(at, period));
  const summaries = loadRunSummaries(workspace, invocations);
  const runs = invocations.flatMap((invocation) => {
    const summary = summaries.get(invocation.id);
    return summary ? { summary, identity: index.identify(invocation) } : [];
  });
  const skills = [...groupBy(runs, ({ identity }) => identity.key).values()].map((own): SkillCost => {
    const { name, kind, project } = own[0].identity;
    const cost = summarizeCost(
      own.map(({ summary }) => summary),
      config.prices,
    );
    return { skill: name, kind, project, ...cost };
  });
  return {
    period,
    skills: skills.sort((a, b) => (b.totalUsd ?? -1) - (a.totalUsd ?? -1) || (a.skill < b.skill ? -1 : 1)),
    total: summarizeCost(
      runs.map(({ summary }) => summary),
      config.prices,
    ),
    unstoredRuns: invocations.length - runs.length,
  };
}
