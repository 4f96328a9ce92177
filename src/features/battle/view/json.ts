import { formatIsoTime } from '../../../core/base/time.ts';
import type { BattlePlan, BattleSummary } from '../../../core/domain/battle.ts';

export function battleToJson(battle: BattleSummary): object {
  const { id, status, outcome, costUsd, report, origin, settings, stop } = battle;
  return {
    id,
    status,
    winner: outcome.winner,
    contenders: outcome.standings,
    costUsd,
    report,
    created: formatIsoTime(battle.createdAt),
    skill: origin.kind === 'decline' ? origin.skill : null,
    models: settings.models,
    repeats: settings.repeats,
    repeatsToTell: outcome.repeatsToTell,
    beatCurrent: outcome.beatCurrent,
    tiers: outcome.tiers,
    caveats: outcome.caveats,
    stopped: stop,
    stoppedEarly: outcome.stoppedEarly ?? null,
    pairwise: outcome.pairwise ?? null,
  };
}

export function battlePlanToJson(plan: BattlePlan): object {
  const { tasks, trials, toRun, toJudge, payer, capUsd, detectableGap, repeatsNeeded, warnings } = plan;
  const estimateUsd = Number((toRun.usd + toJudge.usd).toFixed(4));
  const ids = tasks.map(({ id }) => id);
  return {
    tasks: ids,
    trials,
    trialsToRun: toRun.calls,
    mayStopEarly: plan.mayStopEarly,
    estimateUsd,
    estimateBasis: plan.estimateBasis,
    capUsd,
    payer,
    detectableGap,
    repeatsNeeded,
    warnings,
  };
}
