import { UserError } from '../../core/base/user-error.ts';
import { startsUnattended } from '../../core/domain/escalation.ts';
import type { CostEstimate } from '../../core/domain/model-call.ts';
import { addEstimates } from '../../core/domain/model-call.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { estimateAssessment } from '../assess/grade-sample.ts';
import { listOwnAssessments } from '../assess/target.ts';
import { requireBattle } from '../battle/battles.ts';
import { findDeclineBattle } from '../battle/decline/queue.ts';
import { planBattle } from '../battle/plan.ts';
import { estimateSecondLooks } from '../diagnose/second-look/plan.ts';
import { loadInventory } from './inventory.ts';
import { planAuditSecondLooks } from './second-looks.ts';
import { type AuditSpending, type AuditSpendingOptions, openAuditSpending } from './spending.ts';
import { isEnabledSkill } from './targets.ts';

export interface AuditEstimate extends Pick<AuditSpending, 'judge' | 'budget'> {
  /** How many skills it would assess. */
  readonly skills: number;
  readonly judging: { readonly skill: string; readonly estimate: CostEstimate }[];
  readonly secondLooks: CostEstimate;
  readonly battles: { readonly id: string; readonly skill: string; readonly estimate: CostEstimate }[];
}

/**
 * What an audit would pay for, given enough budget. It calls no model and writes no report. It counts only the battles
 * that are already queued, since new ones depend on grades that the audit has yet to get.
 */
export async function estimateAudit(workspace: Workspace, options: AuditSpendingOptions): Promise<AuditEstimate> {
  const { store, config } = workspace;
  const { used } = await loadInventory(workspace);
  const { judge, budget } = await openAuditSpending(workspace, options);
  const secondLooks = estimateSecondLooks(await planAuditSecondLooks(workspace, used, { judge, budget }));
  const result: AuditEstimate = { judge, budget, secondLooks, skills: used.length, judging: [], battles: [] };
  for (const target of used.filter(isEnabledSkill)) {
    const skill = target.name;
    try {
      const estimate = await estimateAssessment(workspace, target, { judge });
      if (estimate.calls > 0) result.judging.push({ skill, estimate });
      const latest = listOwnAssessments(store, target).at(-1);
      const battle = latest && findDeclineBattle(workspace, latest);
      if (!battle || !startsUnattended(config.battle.auto, battle)) continue;
      const { toRun, toJudge } = await planBattle(workspace, requireBattle(store, battle.id), { judge, budget });
      result.battles.push({ id: battle.id, skill, estimate: addEstimates(toRun, toJudge) });
    } catch (error) {
      // The audit would report a broken suite or battle, and pay nothing for it.
      if (!(error instanceof UserError)) throw error;
    }
  }
  return result;
}
