import { counted } from '../../core/base/wording.ts';
import { type AuditedKind, FINDING_KINDS } from '../../core/domain/finding-kinds.ts';
import type { Decision, RankedFinding } from './types.ts';

/** Declines each have a cause of their own, so the worst few are not grouped. */
const DECLINES_ALONE = 3;

function titleOf(kind: AuditedKind, findings: readonly RankedFinding[], isRest: boolean): string {
  const { title } = FINDING_KINDS[kind];
  if (typeof title === 'string') return title;
  const [one, many] = title;
  if (findings.length === 1) return `${findings[0]?.skill} ${one}`;
  return `${counted(findings.length, isRest ? 'more skill' : 'skill')} ${many}`;
}

/** There are never many more decisions than kinds of finding, however large the library. */
export function groupFindings(ranked: readonly RankedFinding[]): Decision[] {
  const alone = ranked.filter(({ kind }) => kind === 'confirmed-decline').slice(0, DECLINES_ALONE);
  const groups = new Map<string, RankedFinding[]>();
  for (const finding of ranked) {
    const name = alone.includes(finding) ? finding.key : finding.kind;
    if (!groups.get(name)?.push(finding)) groups.set(name, [finding]);
  }
  return [...groups.values()].map((findings) => {
    const { kind, severity } = findings[0] as RankedFinding;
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
