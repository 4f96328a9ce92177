import { groupBy } from '../../core/base/maps.ts';
import { pluralize } from '../../core/base/strings.ts';
import { type AuditedKind, FINDING_KINDS } from '../../core/domain/finding-kinds.ts';
import type { AuditDecision, RankedFinding } from './types.ts';

/** Each finding of these kinds has its own cause, so the worst few get a decision each. The words count the rest. */
const UNGROUPED_KINDS: Partial<Record<AuditedKind, string>> = {
  'confirmed-decline': 'more skill',
  problem: 'more problem',
};
const MAX_UNGROUPED = 3;

function formatTitle(kind: AuditedKind, findings: readonly RankedFinding[]): string {
  const { title } = FINDING_KINDS[kind];
  if (typeof title === 'string') return title;
  const [one, many] = title;
  if (findings.length === 1) return `${findings[0]?.skill} ${one}`;
  return `${pluralize(findings.length, UNGROUPED_KINDS[kind] ?? 'skill')} ${many}`;
}

/** Groups by kind, so that the number of decisions stays small however many skills there are. */
export function groupFindings(ranked: readonly RankedFinding[]): AuditDecision[] {
  const alone = Object.keys(UNGROUPED_KINDS).flatMap((wanted) =>
    ranked.filter(({ kind }) => kind === wanted).slice(0, MAX_UNGROUPED),
  );
  const groups = groupBy(ranked, (finding) => (alone.includes(finding) ? finding.key : finding.kind));
  return [...groups.values()].map((findings) => {
    const { kind, severity } = findings[0];
    return {
      kind,
      severity,
      title: formatTitle(kind, findings),
      advice: FINDING_KINDS[kind].advice,
      findings: findings.toSorted((a, b) => Number(b.isNew) - Number(a.isNew)),
      newCount: findings.filter(({ isNew }) => isNew).length,
    };
  });
}
