import { DECIDED_OUTCOMES, type DecidedOutcome } from '../../../core/domain/grade.ts';
import { estimateRate, type Interval, type Rate } from '../../../core/stats/rate.ts';

/** Two grades of the same assertion in the same execution. */
export type GradePair = readonly [DecidedOutcome, DecidedOutcome];

export interface Agreement {
  /** The share of pairs that agree. */
  readonly raw: Rate;
  /** Cohen's kappa: 1 is full agreement, 0 what chance gives. Null when both sides only ever gave one grade. */
  readonly kappa: number | null;
  readonly kappaInterval: Interval | null;
  /** The number of executions with at least one pair. */
  readonly executions: number;
}

/**
 * Takes the pairs of each execution. Kappa's interval is the raw agreement's interval, rescaled, because a bootstrap
 * interval would shrink to a point on a small sample with no disagreement.
 */
export function measureAgreement(executions: readonly (readonly GradePair[])[]): Agreement {
  const pairs = executions.flat();
  const raw = estimateRate(
    executions.map((own) => ({ hits: own.filter(([a, b]) => a === b).length, total: own.length })),
  );
  const share = (side: 0 | 1, outcome: DecidedOutcome): number =>
    pairs.filter((pair) => pair[side] === outcome).length / pairs.length;
  const chance = DECIDED_OUTCOMES.reduce((sum, outcome) => sum + share(0, outcome) * share(1, outcome), 0);
  const base = { raw, executions: executions.filter((own) => own.length > 0).length };
  if (raw.share === null || raw.interval === null || chance === 1) return { ...base, kappa: null, kappaInterval: null };
  const beyondChance = (agreed: number): number => Math.max(-1, (agreed - chance) / (1 - chance));
  const [low, high] = raw.interval;
  return { ...base, kappa: beyondChance(raw.share), kappaInterval: [beyondChance(low), beyondChance(high)] };
}
