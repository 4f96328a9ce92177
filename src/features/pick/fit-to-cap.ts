import type { MODEL_ALIASES } from '../../agents/claude/headless/estimate-call.ts';
import type { Battle, BattleSettings } from '../../core/domain/battle.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { openTrials } from '../../engine/trials/trials.ts';
import { estimateBattle } from '../battle/estimate.ts';
import { loadPastRuns } from '../battle/past-runs.ts';
import type { BattleDeps } from '../battle/plan.ts';
import { measureBattle } from '../battle/rounds.ts';
import { estimateDetectableGap } from '../battle/statistics.ts';
import { scheduleTrials } from '../battle/trial-schedule.ts';

/** Dearest first. */
const CHEAPER_MODELS = ['sonnet', 'haiku'] satisfies (keyof typeof MODEL_ALIASES)[];

/** What a smaller plan changes. */
export interface PlanCut {
  readonly repeats?: number;
  readonly noBaseline?: boolean;
  readonly model?: string;
}

export interface SmallerPlan extends PlanCut {
  readonly usd: number;
  readonly detectableGap: number;
}

export interface PlansWithinCap {
  /** The estimate of the plan as it is. */
  readonly usd: number;
  readonly leftUsd: number;
  /** Those that stay nearest to it come first. */
  readonly plans: readonly SmallerPlan[];
}

export function applyPlanCut<T extends Pick<Battle, 'contenders' | 'settings'>>(
  battle: T,
  { repeats, noBaseline, model }: PlanCut,
): T {
  return {
    ...battle,
    contenders: battle.contenders.filter(({ text }) => !noBaseline || text !== null),
    settings: { ...battle.settings, ...(repeats && { repeats }), ...(model && { models: [model] }) },
  };
}

/**
 * Smaller plans that fit what is left of the cap and could still name a winner. None changes a setting that was `given`.
 * Null when the battle fits as it is.
 */
export async function findPlansWithinCap(
  workspace: Workspace,
  battle: Battle,
  given: Partial<BattleSettings>,
  { judge, budget }: BattleDeps,
): Promise<PlansWithinCap | null> {
  const pastRuns = await loadPastRuns(workspace, battle.contenders);
  const trials = openTrials(workspace, budget, { since: battle.reuseSince, pastRuns });
  const measure = async (cut: PlanCut): Promise<{ usd: number; detectableGap: number | null }> => {
    const smaller = applyPlanCut(battle, cut);
    const schedule = await scheduleTrials(workspace.paths, smaller, judge);
    const { toRun, toJudge } = await estimateBattle(workspace, smaller, schedule, { trials, judge });
    return { usd: toRun.usd + toJudge.usd, detectableGap: estimateDetectableGap(measureBattle(smaller, schedule)) };
  };
  const [{ usd }, leftUsd] = [await measure({}), budget.leftUsd()];
  if (usd <= leftUsd) return null;

  const withMostRepeats = async (cut: PlanCut): Promise<SmallerPlan | null> => {
    const { usd, detectableGap } = await measure(cut);
    if (detectableGap === null) return null;
    if (usd <= leftUsd) return { ...cut, usd, detectableGap };
    const repeats = (cut.repeats ?? battle.settings.repeats) - 1;
    return repeats > 0 && given.repeats === undefined ? withMostRepeats({ ...cut, repeats }) : null;
  };
  const mayDropBaseline = battle.contenders.length > 2 && battle.contenders.some(({ text }) => text === null);
  const cuts: PlanCut[] = [
    {},
    ...(mayDropBaseline ? [{ noBaseline: true }] : []),
    ...(given.models ? [] : CHEAPER_MODELS.filter((model) => !battle.settings.models.includes(model))).map((model) => ({
      model,
    })),
  ];
  const plans = (await Promise.all(cuts.map(withMostRepeats))).flatMap((plan) => plan ?? []);
  return { usd, leftUsd, plans };
}
