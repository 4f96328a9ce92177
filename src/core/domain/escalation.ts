import type { Assessment, AssessmentRecord } from './assessment.ts';
import type { DeclineBattle } from './decline-battle.ts';
import { isBelowHealthy } from './verdict.ts';

/** Ties a battle to the decline that queued it. */
export interface Escalation {
  readonly battle: string;
  readonly skill: string;
  readonly copy: string;
  /** The installed revision that the battle tests. */
  readonly revision: string;
  readonly lastHealthy: string | null;
  readonly project: string | null;
  readonly suiteFile: string;
  readonly contenders: readonly string[];
  /** The time of the latest failed run that this battle covers. */
  readonly failedUntil: number;
  /** It belongs to the skill's current decline, not to an earlier one. */
  readonly standing: boolean;
  /** A signature of the files that its tasks come from, so that unchanged ones are not read again. */
  readonly mark: string;
}

/** A skill has not recovered while it has too few runs to judge, or while its alarm is still on. */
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
 * Finds the earlier battle that already covers a declining assessment. A decline that seemed to end is still the same one
 * if it includes a failure that was counted before. The alarm stays on for a while after a fix, so an edited skill gets
 * a new battle only when the edit's own runs are below healthy.
 */
export function findCoveringEscalation(earlier: readonly Escalation[], assessment: Assessment): Escalation | undefined {
  const { installedRevision, revisions } = assessment;
  const { from } = failureSpan(assessment);
  const sameDecline = earlier.filter(({ standing, failedUntil }) => standing || from <= failedUntil);
  const failsItself = revisions.some(
    ({ revision, health }) => revision === installedRevision && isBelowHealthy(health),
  );
  const latest = sameDecline.find(({ standing }) => standing) ?? sameDecline.at(-1);
  return sameDecline.findLast(({ revision }) => revision === installedRevision) ?? (failsItself ? undefined : latest);
}

export function isBattleRunnable({ status }: Pick<DeclineBattle, 'status'>): boolean {
  return status === 'queued' || status === 'stopped';
}

/** Whether an audit starts it, under the `battle.auto` setting. */
export function startsUnattended(auto: 'confirmed' | 'degraded' | 'never', battle: DeclineBattle): boolean {
  return isBattleRunnable(battle) && (auto === 'degraded' || auto === battle.cause);
}
