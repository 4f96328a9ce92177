const Z = 1.96;

export type Interval = readonly [low: number, high: number];

/** A share from 0 to 1 with its 95% interval. Both are null when nothing was counted. */
export interface Rate {
  readonly hits: number;
  readonly total: number;
  readonly share: number | null;
  readonly interval: Interval | null;
}

/** Observations that hang together, such as the repeats of one prompt. */
export interface Group {
  readonly hits: number;
  readonly total: number;
}

/** Wilson's interval at 95%. */
export function wilson(share: number, tosses: number): Interval {
  const pull = Z ** 2 / tosses;
  const reach = Math.sqrt(pull * share * (1 - share) + pull ** 2 / 4);
  const bound = (sign: number): number => (share + pull / 2 + sign * reach) / (1 + pull);
  return [share === 0 ? 0 : bound(-1), share === 1 ? 1 : bound(1)];
}

/** How many independent tosses, all of them hits, it takes for the interval to clear `share`. */
export function tossesToShow(share: number): number {
  return Math.ceil((Z ** 2 * share) / (1 - share));
}

/**
 * A group counts for more than one toss only as far as the groups are seen to be alike. One made-up group of the
 * widest spread is added, since a few may be alike by luck.
 */
export function rateOf(all: readonly Group[]): Rate {
  const groups = all.filter(({ total }) => total > 0);
  const sum = (of: (group: Group) => number): number => groups.reduce((sofar, group) => sofar + of(group), 0);
  const [hits, total] = [sum((group) => group.hits), sum((group) => group.total)];
  if (total === 0) return { hits, total, share: null, interval: null };
  const share = hits / total;
  const variance = sum((group) => (group.hits - share * group.total) ** 2) / total ** 2 + (0.5 / groups.length) ** 2;
  const tosses = Math.min(total, Math.max(groups.length, (share * (1 - share)) / variance));
  return { hits, total, share, interval: wilson(share, tosses) };
}
