/** One assertion over a sample. */
export type Verdict = 'pass' | 'partial' | 'fail' | 'untestable';
export type Health = 'healthy' | 'degrading' | 'unhealthy' | 'unknown';
/** A sample below healthy is only `suspected`: steady skills give such samples by chance. */
export type Alarm = 'none' | 'suspected' | 'confirmed';

export interface Summary {
  readonly counts: Readonly<Record<Verdict, number>>;
  /** Passes over testable assertions in whole per cent. Null when none is testable. */
  readonly passRate: number | null;
  readonly health: Health;
}

export function verdictOf(met: number, unmet: number, minSample: number): Verdict {
  if (met + unmet < Math.max(1, minSample)) return 'untestable';
  if (unmet === 0) return 'pass';
  return met === 0 ? 'fail' : 'partial';
}

export function testableIn(counts: Summary['counts']): number {
  return counts.pass + counts.partial + counts.fail;
}

export function healthOf(passRate: number): Health {
  return passRate >= 80 ? 'healthy' : passRate >= 60 ? 'degrading' : 'unhealthy';
}

export function summarise(verdicts: readonly Verdict[]): Summary {
  const counts = { pass: 0, partial: 0, fail: 0, untestable: 0 };
  for (const verdict of verdicts) counts[verdict]++;
  if (testableIn(counts) === 0) return { counts, passRate: null, health: 'unknown' };
  // The band follows the figure that is printed, so the two never disagree.
  const passRate = Math.round((100 * counts.pass) / testableIn(counts));
  return { counts, passRate, health: healthOf(passRate) };
}

export function isBelowHealthy(health: Health): boolean {
  return health === 'degrading' || health === 'unhealthy';
}

export function alarmOf(health: Health, declines: number): Alarm {
  if (declines > 0) return 'confirmed';
  return isBelowHealthy(health) ? 'suspected' : 'none';
}
