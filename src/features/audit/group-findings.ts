import { groupBy, type NonEmptyList } from '../../core/base/maps.ts';
import { formatCommand, pluralize } from '../../core/base/strings.ts';
import { type AuditedKind, FINDING_KINDS } from '../../core/domain/finding-kinds.ts';
import { sumBy } from '../../core/stats/sum.ts';
import type { AuditDecision, RankedFinding } from './types.ts';

/** Each finding of these kinds has its own cause, so the worst few get a decision each. The words count the rest. */
const UNGROUPED_KINDS: Partial<Record<AuditedKind, string>> = {
  'confirmed-decline': 'more skill',
  problem: 'more problem',
};
const MAX_UNGROUPED = 4;

/** An error does harm for as long as it is there, so it never folds. */
const isFolded = ({ age, severity }: RankedFinding): boolean => age === 'old' && severity !== 'error';

function formatTitle(kind: AuditedKind, findings: readonly RankedFinding[]): string {
  const [only] = findings.length === 1 ? findings : [];
  if (only?.title) return only.skill === undefined ? only.title : `${only.skill}: ${only.title}`;
  const { title } = FINDING_KINDS[kind];
  if (typeof title === 'string') return title;
  const [one, many] = title;
  if (only) return `${only.skill} ${one}`;
  return `${pluralize(findings.length, UNGROUPED_KINDS[kind] ?? 'skill')} ${many}`;
}

/** The title, the saving and the command are all of exactly these findings. */
function describeSwitchOff(findings: readonly RankedFinding[]): Pick<AuditDecision, 'title' | 'advice' | 'action'> {
  const targets = findings.flatMap(({ retire }) => retire?.target ?? []);
  const plugins = findings.filter(({ retire }) => retire?.isPlugin).length;
  const counts = [
    [findings.length - plugins, 'skill'],
    [plugins, 'plugin'],
  ] as const;
  const what = counts.flatMap(([count, word]) => (count > 0 ? pluralize(count, word) : [])).join(' and ');
  const tokens = sumBy(findings, ({ listingTokens = 0 }) => listingTokens);
  const advice = [
    'Retiring deletes nothing, and `restore` undoes it. Dismiss what you want to keep.',
    plugins > 0 && 'A plugin can only go whole, with any hooks, agents and MCP servers, whose use is not counted here.',
  ];
  const flags = [...(plugins > 0 ? ['--plugin'] : []), ...(targets.some((each) => each.startsWith('-')) ? ['--'] : [])];
  return {
    title: `Switch off ${what}${tokens > 0 ? `, to save about ${pluralize(tokens, 'token')} of the listing` : ''}`,
    advice: advice.filter(Boolean).join(' '),
    action: formatCommand('retire', ...flags, ...targets),
  };
}

function toDecision(findings: NonEmptyList<RankedFinding>): AuditDecision {
  const { kind, severity, topic, retire, action } = findings[0];
  const isShared = findings.length > 1 && findings.every((each) => each.action === action);
  const isNews = ({ isNew, age }: RankedFinding): number => 2 * Number(isNew) + Number(age !== 'old');
  const sorted = findings.toSorted((a, b) => isNews(b) - isNews(a));
  return {
    ...{ kind, severity, topic, isSwitchOff: retire !== undefined },
    ...(retire
      ? describeSwitchOff(sorted)
      : { title: formatTitle(kind, findings), advice: FINDING_KINDS[kind].advice, action: isShared ? action : null }),
    findings: sorted,
    folded: findings.every(isFolded),
  };
}

/** Groups by kind and age, so that the number of decisions stays small however many skills there are. Folded ones come last. */
export function groupFindings(ranked: readonly RankedFinding[]): AuditDecision[] {
  const alone = [false, true].flatMap((folded) =>
    Object.keys(UNGROUPED_KINDS).flatMap((kind) =>
      ranked.filter((each) => each.kind === kind && isFolded(each) === folded).slice(0, MAX_UNGROUPED),
    ),
  );
  const groups = groupBy(ranked, (finding) => {
    if (finding.retire) return 'retire';
    if (finding.kind === 'too-new') return finding.kind;
    return alone.includes(finding) ? finding.key : `${finding.kind} ${isFolded(finding)}`;
  });
  return [...groups.values()].map(toDecision).sort((a, b) => Number(a.folded) - Number(b.folded));
}
