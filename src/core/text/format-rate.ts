import type { Rate } from '../stats/rate.ts';

export const NOT_MEASURED = 'not yet measured';

/** Never rounded up to 100% or down to 0%, which would claim that there was no exception. */
export function formatPercent(share: number): string {
  const whole = Math.round(100 * share);
  return `${share > 0 && share < 1 ? Math.min(99, Math.max(1, whole)) : whole}%`;
}

/** "67% (21% to 94%)". */
export function formatRateWithInterval({ share, interval }: Rate): string {
  return share === null || interval === null
    ? NOT_MEASURED
    : `${formatPercent(share)} (${interval.map(formatPercent).join(' to ')})`;
}
