import { sumBy } from './sum.ts';

const Z = 1.96;

export type Interval = readonly [low: number, high: number];

/** A share from 0 to 1 with its 95% interval. Both are null when nothing was counted. */
export interface Rate {
  readonly hits: number;
  readonly total: number;
  readonly share: number | null;
  readonly interval: Interval | null;
}

/** Correlated observations, such as the repeats of one prompt. */
export type ObservationGroup = Pick<Rate, 'hits' | 'total'>;

/** The Wilson score interval at 95%. */
export function wilsonInterval(share: number, sampleSize: number): Interval {
  const correction = Z ** 2 / sampleSize;
  const margin = Math.sqrt(correction * share * (1 - share) + correction ** 2 / 4);
  const bound = (sign: number): number => (share + correction / 2 + sign * margin) / (1 + correction);
  return [share === 0 ? 0 : bound(-1), share === 1 ? 1 : bound(1)];
}

/** How many independent observations, all of them hits, put the interval's lower bound above `share`. */
export function sampleSizeToExceed(share: number): number {
  return Math.ceil((Z ** 2 * share) / (1 - share));
}

/**
 * Uses an effective sample size: a group counts as more than one observation only as far as the groups agree with
 * each other. The variance includes one extra worst-case group, because a few groups may agree by luck.
 */
export function estimateRate(all: readonly ObservationGroup[]): Rate {
  const groups = all.filter(({ total }) => total > 0);
  const [hits, total] = [sumBy(groups, (group) => group.hits), sumBy(groups, (group) => group.total)];
  if (total === 0) return { hits, total, share: null, interval: null };
  const share = hits / total;
  const variance =
    sumBy(groups, (group) => (group.hits - share * group.total) ** 2) / total ** 2 + (0.5 / groups.length) ** 2;
  const sampleSize = Math.min(total, Math.max(groups.length, (share * (1 - share)) / variance));
  return { hits, total, share, interval: wilsonInterval(share, sampleSize) };
}
