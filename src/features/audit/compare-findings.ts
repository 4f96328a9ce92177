import { DAY } from '../../core/base/time.ts';
import { type AuditedKind, FINDING_KINDS, type FindingKind } from '../../core/domain/finding-kinds.ts';
import type { Dismissal, OpenFinding, StoredFinding } from '../../engine/store/findings.ts';
import { keyByPath } from './rank-findings.ts';
import type { KeyedFinding, RankedFinding } from './types.ts';

/** Less than a week, so that a weekly audit folds the last one's findings, and a second audit on one day does not. */
const FRESH_FOR_MS = 6 * DAY;

/** These counts rise with ordinary use, so only a rise by half is news. */
const ALWAYS_RISING: readonly AuditedKind[] = ['missed', 'repeated-job', 'hooks-silent', 'unreadable'];

function isWorse({ kind, count, lastSeenAt }: KeyedFinding, earlier: StoredFinding): boolean {
  if (earlier.kind === null) return false;
  if (ALWAYS_RISING.includes(kind)) return count > earlier.count && count >= 1.5 * earlier.count;
  return count > earlier.count || lastSeenAt > earlier.lastSeenAt;
}

export interface EarlierFindings {
  readonly open: ReadonlyMap<string, OpenFinding>;
  readonly dismissals: readonly Dismissal[];
}

export interface ComparedFindings {
  readonly findings: readonly RankedFinding[];
  readonly dismissed: readonly RankedFinding[];
  /** The last audit's findings that are gone. */
  readonly resolved: readonly OpenFinding[];
  /** The keys of the dismissals that no longer hold. */
  readonly lapsed: readonly string[];
}

/** Tells which findings are new, worse, old or dismissed. Their order is kept. */
export function compareFindings(
  found: readonly KeyedFinding[],
  earlier: EarlierFindings,
  now: number,
): ComparedFindings {
  const dismissals = new Map(earlier.dismissals.map((each) => [each.key, each]));
  const findings: RankedFinding[] = [];
  const dismissed: RankedFinding[] = [];
  for (const finding of found) {
    const open = earlier.open.get(finding.key) ?? earlier.open.get(keyByPath(finding));
    const dismissal = dismissals.get(finding.key);
    const before = dismissal ?? open;
    const hasWorsened = before !== undefined && isWorse(finding, before);
    const since = open?.since ?? now;
    const worseAt = hasWorsened ? now : (open?.worseAt ?? null);
    const isFresh = (at: number | null): boolean => at !== null && Math.abs(now - at) < FRESH_FOR_MS;
    const age = isFresh(worseAt) ? 'worse' : isFresh(since) ? 'recent' : 'old';
    const isNew = !open || (dismissal !== undefined && hasWorsened);
    const compared = { ...finding, since, worseAt, age, isNew } as const;
    (dismissal && !hasWorsened ? dismissed : findings).push(compared);
  }
  const shown = new Set(findings.map(({ key }) => key));
  const present = new Set(found.flatMap((finding) => [finding.key, keyByPath(finding)]));
  // An error that comes back after it was fixed is another error. Other findings come and go by themselves.
  const isFixedError = ({ key, kind }: Dismissal): boolean =>
    !present.has(key) && FINDING_KINDS[kind as FindingKind]?.severity === 'error';
  return {
    findings,
    dismissed,
    resolved: [...earlier.open.values()].filter(({ key }) => !present.has(key) && !dismissals.has(key)),
    lapsed: earlier.dismissals.filter((each) => shown.has(each.key) || isFixedError(each)).map(({ key }) => key),
  };
}
