/** One assertion over a sample. */
export type Verdict = 'pass' | 'partial' | 'fail' | 'untestable';
export type Health = 'healthy' | 'degrading' | 'unhealthy' | 'unknown';
/** A sample below healthy is only `suspected`: steady skills give such samples by chance. */
export type Alarm = 'none' | 'suspected' | 'confirmed';

export interface VerdictSummary {
  readonly counts: Readonly<Record<Verdict, number>>;
  /** Passes over testable assertions in whole per cent. Null when none is testable. */
  readonly passRate: number | null;
  readonly health: Health;
}

export function decideVerdict(met: number, unmet: number, minSample: number): Verdict {
  if (met + unmet < Math.max(1, minSample)) return 'untestable';
  if (unmet === 0) return 'pass';
  return met === 0 ? 'fail' : 'partial';
}

export function countTestable(counts: VerdictSummary['counts']): number {
  return counts.pass + counts.partial + counts.fail;
}

export function healthFromPassRate(passRate: number): Health {
  return passRate >= 80 ? 'healthy' : passRate >= 60 ? 'degrading' : 'unhealthy';
}

export function summarizeVerdicts(verdicts: readonly Verdict[]): VerdictSummary {
  const counts = { pass: 0, partial: 0, fail: 0, untestable: 0 };
  for (const verdict of verdicts) counts[verdict]++;
  if (countTestable(counts) === 0) return { counts, passRate: null, health: 'unknown' };
  // The band follows the figure that is printed, so the two never disagree.
  const passRate = Math.round((100 * counts.pass) / countTestable(counts));
  return { counts, passRate, health: healthFromPassRate(passRate) };
}

export function isBelowHealthy(health: Health): boolean {
  return health === 'degrading' || health === 'unhealthy';
}

export function decideAlarm(health: Health, declines: number): Alarm {
  if (declines > 0) return 'confirmed';
  return isBelowHealthy(health) ? 'suspected' : 'none';
}
