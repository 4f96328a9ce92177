import { digest } from '../../core/base/digest.ts';
import { shellQuote } from '../../core/base/strings.ts';
import { bySeverity, type Finding, skillCommand } from '../../core/domain/finding.ts';
import { type AuditedKind, FINDING_KINDS, isAuditedKind } from '../../core/domain/finding-kinds.ts';
import type { Skill } from '../../core/domain/skill.ts';
import type { RankedFinding } from './types.ts';

interface RankingContext {
  readonly installed: readonly Skill[];
  readonly recentUses: (path: string) => number;
  /** The last audit's finding keys, each with the time when it was first found. */
  readonly open: ReadonlyMap<string, number>;
  readonly now: number;
}

/** These tidy the library. However busy their skills are, they come after what goes wrong in real runs. */
const HOUSEKEEPING: readonly AuditedKind[] = [
  'description-dropped',
  'listing-over-budget',
  'idle-plugin',
  'dead',
  'shadowed',
  'stale',
];

const tier = ({ kind }: RankedFinding): number => Number(HOUSEKEEPING.includes(kind));

/** Use counts by its logarithm, so that a small fault in a busy skill does not outrank a large fault in another. */
function weight({ kind, uses }: RankedFinding): number {
  return FINDING_KINDS[kind].harm * (1 + Math.log2(1 + uses));
}

/** A command that assesses this copy of the skill from any folder. */
function assessCommand(installed: readonly Skill[], { skill: name = '', path }: Finding): string {
  const copies = installed.filter((other) => other.name === name);
  const skill = copies.find((copy) => copy.path === path);
  const changeFolder = skill?.scope === 'project' && copies.length > 1 ? `cd ${shellQuote(skill.owner)} && ` : '';
  return changeFolder + skillCommand('assess', name);
}

/** Drops duplicates, compares with the last audit, and sorts the most urgent first. */
export function rankFindings(findings: readonly Finding[], context: RankingContext): RankedFinding[] {
  const { installed, recentUses, open, now } = context;
  const ranked = new Map<string, RankedFinding>();
  for (const finding of findings) {
    const { kind, skill, path, identity = '', evidence = [] } = finding;
    const duplicateKey = [kind, path, identity].join('\0');
    if (!isAuditedKind(kind) || ranked.has(duplicateKey)) continue;
    const key = digest(kind, skill ?? '', path ?? '', identity);
    ranked.set(duplicateKey, {
      ...{ ...finding, kind, evidence, key },
      action: finding.action ?? assessCommand(installed, finding),
      uses: finding.uses ?? (path ? recentUses(path) : 0),
      severity: FINDING_KINDS[kind].severity,
      isNew: !open.has(key),
      since: open.get(key) ?? now,
    });
  }
  return [...ranked.values()].sort(
    (a, b) =>
      bySeverity(a, b) || tier(a) - tier(b) || weight(b) - weight(a) || (b.listingTokens ?? 0) - (a.listingTokens ?? 0),
  );
}
