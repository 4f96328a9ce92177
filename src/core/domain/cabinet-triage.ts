import { extractKeywords, stemWord } from '../base/keywords.ts';
import { getOrCreate } from '../base/maps.ts';
import { withoutPluginPrefix } from './invocation.ts';

/** The ids of the assertions that the triage history answers. */
export const SIGNAL_QUALITY = 'signal-quality';
export const PORTFOLIO_DISCIPLINE = 'portfolio-discipline';

/** Used in place of an execution's id when an assertion's evidence comes from the triage history. */
export const FROM_TRIAGE = 'triage';

/** One of a cabinet member's findings, and whether a person accepted it. */
export interface TriagedFinding {
  /** Without `cabinet-`. */
  readonly member: string;
  readonly title: string;
  readonly file: string | null;
  readonly fate: 'accepted' | 'rejected' | 'open';
}

export interface DuplicateFinding {
  readonly own: TriagedFinding;
  readonly other: TriagedFinding;
}

/** A deferred finding was accepted as true. People dismiss findings by archiving them more often than by rejecting them. */
const FATES: readonly (readonly [RegExp, TriagedFinding['fate']])[] = [
  [/^(approved?|fix(ed)?|defer(red)?)$/, 'accepted'],
  [/^(reject(ed)?|archived?)$/, 'rejected'],
  [/^(open)?$/, 'open'],
];

/** The share of two titles' words that they must have in common. A common file is evidence by itself. */
const ALIKE_IN_ONE_FILE = 0.5;
const ALIKE_WITH_NO_FILE = 0.7;

export function hasCabinetName(skill: string): boolean {
  return withoutPluginPrefix(skill).startsWith('cabinet-');
}

export function cabinetMemberName(name: string): string {
  return withoutPluginPrefix(name.normalize('NFKC').trim().toLowerCase()).replace(/^cabinet-|\.$/g, '');
}

/** Null for a verdict that we do not know. */
export function parseTriageVerdict(verdict: string): TriagedFinding['fate'] | null {
  const word = verdict.normalize('NFKC').trim().toLowerCase().replace(/\.$/, '');
  return FATES.find(([pattern]) => pattern.test(word))?.[1] ?? null;
}

const stems = new WeakMap<TriagedFinding, ReadonlySet<string>>();

function titleStems(finding: TriagedFinding): ReadonlySet<string> {
  return getOrCreate(stems, finding, () => new Set(extractKeywords(finding.title).map(stemWord)));
}

function isSameFinding(a: TriagedFinding, b: TriagedFinding): boolean {
  const hasFiles = a.file !== null && b.file !== null;
  if (hasFiles && a.file !== b.file) return false;
  const [one, other] = [titleStems(a), titleStems(b)];
  const shared = [...one].filter((stem) => other.has(stem)).length;
  return shared / (one.size + other.size - shared) >= (hasFiles ? ALIKE_IN_ONE_FILE : ALIKE_WITH_NO_FILE);
}

/** Those of `findings` that another member of the same project made too. */
export function findDuplicateFindings(
  findings: readonly TriagedFinding[],
  ofProject: readonly TriagedFinding[],
): DuplicateFinding[] {
  return findings.flatMap((own) => {
    const other = ofProject.findLast((each) => each.member !== own.member && isSameFinding(own, each));
    return other ? { own, other } : [];
  });
}
