import type { Assessment } from '../../core/domain/assessment.ts';
import type { Paths } from '../../core/system/paths.ts';
import { catchUp } from '../../engine/ingest/catch-up.ts';
import { openBudget } from '../../engine/llm/budget.ts';
import { openModel } from '../../engine/llm/model.ts';
import { openWorkspace } from '../../engine/store/workspace.ts';
import { assessSkill } from '../assess/assess.ts';
import { resolveAssessmentTarget } from '../assess/target.ts';
import { runAudit } from '../audit/audit.ts';
import type { AuditResult } from '../audit/types.ts';
import { buildUsageReport } from '../usage/report.ts';
import type { UsageReport } from '../usage/types.ts';
import { DECLINING_SKILL, HEALTHY_SKILL } from './graded-skills.ts';
import { createDemoLibrary, MIN_DEMO_SKILLS } from './made-up-home.ts';
import { createDemoRunner } from './runner.ts';
import { TROUBLED_SKILL } from './troubled-skill.ts';

export interface DemoResult {
  readonly paths: Paths;
  readonly usage: UsageReport;
  readonly assessments: readonly Assessment[];
  readonly audited: AuditResult & { readonly ran: true };
}

/** Makes up a library of `size` skills in `folder`, and runs the real code on it with no model. */
export async function runDemo(folder: string, size: number): Promise<DemoResult> {
  const paths = createDemoLibrary(folder, Date.now(), size);
  const workspace = await openWorkspace(paths);
  try {
    await catchUp(workspace);
    const { report: usage } = await buildUsageReport(workspace);
    const judge = openModel(workspace, { kind: 'none' }, openBudget(workspace, { capUsd: 0 }));
    const assessments: Assessment[] = [];
    for (const { name } of [HEALTHY_SKILL, DECLINING_SKILL, ...(size > MIN_DEMO_SKILLS ? [TROUBLED_SKILL] : [])]) {
      assessments.push(await assessSkill(workspace, await resolveAssessmentTarget(workspace, name), { judge }));
    }
    // The made-up trials cost nothing, but an audit starts a battle only when it has a budget.
    const config = { ...workspace.config, budget: { commandUsd: 0, weeklyUsd: 100 } };
    const audited = await runAudit({ ...workspace, config }, { madeUp: true, seen: true, runner: createDemoRunner() });
    return { paths, usage, assessments, audited: audited as DemoResult['audited'] };
  } finally {
    workspace.store.close();
  }
}
