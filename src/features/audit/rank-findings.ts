import { digest } from '../../core/base/digest.ts';
import { groupBy } from '../../core/base/maps.ts';
import { formatCommandInFolder } from '../../core/base/strings.ts';
import { bySeverity, type Finding, skillCommand } from '../../core/domain/finding.ts';
import { type AuditedKind, FINDING_KINDS, isAuditedKind } from '../../core/domain/finding-kinds.ts';
import type { Skill } from '../../core/domain/skill.ts';
import type { SkillIndex } from '../../engine/catalog/identity/types.ts';
import type { AuditTopic, KeyedFinding } from './types.ts';

interface RankingContext {
  readonly installed: readonly Skill[];
  readonly recentUses: (path: string) => number;
  readonly keyOf: FindingKeyer;
}

/** In the order of a report. However busy a skill is, housekeeping comes after what goes wrong in real runs. */
const TOPICS: readonly AuditTopic[] = ['recording', 'runs', 'missed', 'housekeeping'];
const TOPIC_OF_KIND: Partial<Record<AuditedKind, AuditTopic>> = {
  'hooks-silent': 'recording',
  'project-denied': 'recording',
  missed: 'missed',
  'repeated-job': 'missed',
  'description-dropped': 'housekeeping',
  'listing-over-budget': 'housekeeping',
  'idle-plugin': 'housekeeping',
  dead: 'housekeeping',
  shadowed: 'housekeeping',
  stale: 'housekeeping',
};

/** These take the copy of a skill that the current folder loads. */
const BY_NAME_COMMANDS = ['assess', 'fix', 'triggers'];

type FindingSubject = Pick<Finding, 'kind' | 'skill' | 'path' | 'identity'>;
export type FindingKeyer = (finding: FindingSubject) => string;

/** The key that version 0.1.0 gave every finding. */
export function keyByPath({ kind, skill, path, identity }: FindingSubject): string {
  return digest(kind, skill ?? '', path ?? '', identity ?? '');
}

/** A key must be the same in every audit, but a plugin's update changes its paths, and any clone may stand for a project. */
export function createFindingKeyer(index: SkillIndex): FindingKeyer {
  const moving = index.installed.filter(({ scope }) => scope === 'plugin' || scope === 'project');
  const places = new Map(moving.map((skill) => [skill.path, index.identifyInstalled(skill).key]));
  return (finding) => keyByPath({ ...finding, path: places.get(finding.path ?? '') ?? finding.path });
}

/** Use counts by its logarithm, so that a small fault in a busy skill does not outrank a large fault in another. */
function weight({ kind, uses }: KeyedFinding): number {
  return FINDING_KINDS[kind].harm * (1 + Math.log2(1 + uses));
}

function byUrgency(a: KeyedFinding, b: KeyedFinding): number {
  return (
    bySeverity(a, b) ||
    TOPICS.indexOf(a.topic) - TOPICS.indexOf(b.topic) ||
    weight(b) - weight(a) ||
    (b.listingTokens ?? 0) - (a.listingTokens ?? 0) ||
    b.lastSeenAt - a.lastSeenAt
  );
}

/** Drops duplicates, gives each finding its key and a command that works from any folder, and sorts the most urgent first. */
export function rankFindings(
  findings: readonly Finding[],
  { installed, recentUses, keyOf }: RankingContext,
): KeyedFinding[] {
  const byName = groupBy(installed, ({ name }) => name);
  const chooseAction = ({ skill: name = '', path, action }: Finding): string => {
    const command = action ?? skillCommand('assess', name);
    const copies = byName.get(name) ?? [];
    const skill = copies.find((copy) => copy.path === path);
    const goesByName = BY_NAME_COMMANDS.some((verb) => command === skillCommand(verb, name));
    return goesByName && skill?.scope === 'project' && copies.length > 1
      ? formatCommandInFolder(skill.owner, command)
      : command;
  };
  const ranked = new Map<string, KeyedFinding>();
  for (const finding of findings) {
    const { kind, skill, path, identity = '', evidence = [], count = 0, lastSeenAt = 0 } = finding;
    const duplicateKey = [kind, path ?? skill, identity].join('\0');
    if (!isAuditedKind(kind) || ranked.has(duplicateKey)) continue;
    ranked.set(duplicateKey, {
      ...{ ...finding, kind, evidence, count, lastSeenAt },
      key: keyOf(finding),
      action: chooseAction(finding),
      uses: finding.uses ?? (path ? recentUses(path) : 0),
      severity: FINDING_KINDS[kind].severity,
      topic: TOPIC_OF_KIND[kind] ?? 'runs',
    });
  }
  return [...ranked.values()].sort(byUrgency);
}
