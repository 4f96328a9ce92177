import type { Assessment, AssessmentRecord } from './assessment.ts';
import type { DeclineBattle } from './decline-battle.ts';
import { isBelowHealthy } from './verdict.ts';

/** Ties a battle to the decline that queued it. */
export interface Escalation {
  readonly battle: string;
  readonly skill: string;
  readonly copy: string;
  /** The installed text that it puts to the test. */
  readonly revision: string;
  readonly lastHealthy: string | null;
  readonly project: string | null;
  readonly suiteFile: string;
  readonly contenders: readonly string[];
  /** The time of the latest failed run that it answers. */
  readonly failedUntil: number;
  /** It answers the skill's present decline. */
  readonly standing: boolean;
  /** Changes with the files that its tasks come from, so that unchanged ones are not read again. */
  readonly mark: string;
}

/** Too few runs to tell are no recovery, and neither are a few good ones under an alarm. */
export function hasRecovered({ health, alarm }: AssessmentRecord): boolean {
  return health === 'healthy' && alarm === 'none';
}

/** The times of the first and the last failure that a declining assessment rests on. */
export function failureSpan({ assertions, declines, sample }: Assessment): { from: number; until: number } {
  const unmet = new Set(
    assertions.flatMap(({ evidence }) => evidence.flatMap((each) => (each.outcome === 'unmet' ? each.execution : []))),
  );
  const times = [
    ...sample.flatMap(({ execution, at }) => (unmet.has(execution) ? at : [])),
    ...declines.flatMap(({ beganAt, confirmedAt }) => [beganAt, confirmedAt]),
  ];
  return { from: Math.min(...times), until: Math.max(...times) };
}

/**
 * The earlier battle that already answers a declining assessment. A decline that seemed to end is the same one when it
 * rests on a failure that was counted before. An edit earns a battle of its own only once its own runs are below
 * healthy, since the alarm outlasts a fix.
 */
export function answering(earlier: readonly Escalation[], assessment: Assessment): Escalation | undefined {
  const { installedRevision, revisions } = assessment;
  const { from } = failureSpan(assessment);
  const sameDecline = earlier.filter(({ standing, failedUntil }) => standing || from <= failedUntil);
  const failsItself = revisions.some(
    ({ revision, health }) => revision === installedRevision && isBelowHealthy(health),
  );
  const latest = sameDecline.find(({ standing }) => standing) ?? sameDecline.at(-1);
  return sameDecline.findLast(({ revision }) => revision === installedRevision) ?? (failsItself ? undefined : latest);
}

export function canRun({ status }: Pick<DeclineBattle, 'status'>): boolean {
  return status === 'queued' || status === 'stopped';
}

/** Whether an audit starts it, under the `battle.auto` setting. */
export function startsUnattended(auto: 'confirmed' | 'degraded' | 'never', battle: DeclineBattle): boolean {
  return canRun(battle) && (auto === 'degraded' || auto === battle.cause);
}
