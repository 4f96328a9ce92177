import { digest } from '../../core/base/digest.ts';
import { counted } from '../../core/base/wording.ts';
import { bySeverity, type Severity } from '../lint/lint.ts';
import { FINDING_KINDS, type Finding, type FindingKind, type Found } from './finding.ts';

/** Declines each have a cause of their own, so the worst few are not grouped. */
const DECLINES_ALONE = 3;

/** Findings that are alike, to be decided together. */
export interface Decision {
  readonly kind: FindingKind;
  readonly severity: Severity;
  readonly title: string;
  readonly advice: string;
  /** The new ones first, and otherwise in rank. */
  readonly findings: readonly Finding[];
  readonly newCount: number;
}

/** Use counts by its logarithm: a busy skill's small fault must not bury another's large one. */
function weightOf({ kind, uses }: Found): number {
  return FINDING_KINDS[kind].harm * (1 + Math.log2(1 + uses));
}

function byRank(a: Finding, b: Finding): number {
  return bySeverity(a, b) || weightOf(b) - weightOf(a) || (b.listingTokens ?? 0) - (a.listingTokens ?? 0);
}

/** The most pressing first. `open` has the last audit's keys, each with the time since which it has stood. */
export function rankFindings(found: readonly Found[], open: ReadonlyMap<string, number>, now: number): Finding[] {
  const findings = found.map((each): Finding => {
    const key = digest(each.kind, each.skill ?? '', each.path ?? '', each.identity ?? '');
    const { severity } = FINDING_KINDS[each.kind];
    return { ...each, key, severity, isNew: !open.has(key), since: open.get(key) ?? now };
  });
  return findings.sort(byRank);
}

function titleOf(kind: FindingKind, findings: readonly Finding[], isRest: boolean): string {
  const { one, many } = FINDING_KINDS[kind];
  if (one === null) return many;
  if (findings.length === 1) return `${findings[0]?.skill} ${one}`;
  return `${counted(findings.length, isRest ? 'more skill' : 'skill')} ${many}`;
}

/** There are never many more decisions than kinds of finding, however large the library. */
export function groupFindings(ranked: readonly Finding[]): Decision[] {
  const alone = ranked.filter(({ kind }) => kind === 'confirmed-decline').slice(0, DECLINES_ALONE);
  const groups = new Map<string, Finding[]>();
  for (const finding of ranked) {
    const name = alone.includes(finding) ? finding.key : finding.kind;
    if (!groups.get(name)?.push(finding)) groups.set(name, [finding]);
  }
  return [...groups.values()].map((findings) => {
    const { kind, severity } = findings[0] as Finding;
    return {
      kind,
      severity,
      title: titleOf(kind, findings, kind === 'confirmed-decline'),
      advice: FINDING_KINDS[kind].advice,
      findings: findings.toSorted((a, b) => Number(b.isNew) - Number(a.isNew)),
      newCount: findings.filter(({ isNew }) => isNew).length,
    };
  });
}
