import { type Agreement, agreementOf, type Decided, type Pair } from '../../core/domain/agreement.ts';
import type { Grade } from '../../core/domain/grade.ts';

/** Agreement is commonly called substantial from this kappa up. */
export const GOOD_KAPPA = 0.6;
/** An assertion is flagged from this many disagreements. One may be an odd run, and a few among many may be noise. */
const FLAG_FROM = { executions: 2, share: 0.2 };

/** All the grades of one assertion in one execution. */
export interface Opinions {
  readonly skill: string;
  readonly execution: string;
  readonly assertion: string;
  readonly text: string;
  /** One per repeat, including errors. */
  readonly judge: readonly Grade[];
  readonly second: readonly Grade[];
  readonly user: Decided | null;
}

export const COMPARISONS = ['self', 'second', 'user'] as const;
export type Comparison = (typeof COMPARISONS)[number];

/**
 * An assertion that needs rewording. Against `self`, the judge's repeats differ. Against the others, the judge
 * consistently gives a different grade than they do.
 */
export interface Doubt {
  readonly skill: string;
  readonly assertion: string;
  readonly text: string;
  readonly against: Comparison;
  readonly executions: readonly string[];
  readonly compared: number;
  /** The two conflicting grades in the first of those executions. */
  readonly example: readonly { readonly outcome: Decided; readonly reason: string | null }[];
}

export interface Calibration {
  readonly agreement: Readonly<Record<Comparison, Agreement>>;
  readonly doubts: readonly Doubt[];
  /** The number of grades that failed. They are left out of every figure. */
  readonly errors: number;
  readonly problems: readonly string[];
}

export type Trust = 'good' | 'poor' | 'unclear' | 'one-sided' | 'not-measured';

/** `one-sided` means that every grade was the same, so kappa is undefined. */
export function trustIn({ raw, kappaInterval }: Agreement): Trust {
  if (raw.total === 0) return 'not-measured';
  if (kappaInterval === null) return 'one-sided';
  if (kappaInterval[0] >= GOOD_KAPPA) return 'good';
  return kappaInterval[1] < GOOD_KAPPA ? 'poor' : 'unclear';
}

type View = Doubt['example'][number];

function views(grades: readonly Grade[]): View[] {
  return grades.flatMap(({ outcome, reason }) => (outcome === 'error' ? [] : { outcome, reason }));
}

function otherSide({ second, user }: Opinions, against: 'second' | 'user'): View[] {
  return against === 'second' ? views(second) : user === null ? [] : [{ outcome: user, reason: null }];
}

/** Only the judge's first grade is compared with others, because an assessment also asks only once. */
function pairsOf(opinions: Opinions, against: Comparison): Pair[] {
  const own = views(opinions.judge).map(({ outcome }) => outcome);
  if (against === 'self') return own.flatMap((one, index) => own.slice(index + 1).map((other): Pair => [one, other]));
  const [first, other] = [own[0], otherSide(opinions, against)[0]];
  return first && other ? [[first, other.outcome]] : [];
}

function steady(given: readonly View[], least: number): View | undefined {
  return given.length >= least && given.every(({ outcome }) => outcome === given[0]?.outcome) ? given[0] : undefined;
}

function clash(opinions: Opinions, against: Comparison): View[] | null {
  const own = views(opinions.judge);
  const [one, other] =
    against === 'self'
      ? [own[0], own.find(({ outcome }) => outcome !== own[0]?.outcome)]
      : [steady(own, 2), steady(otherSide(opinions, against), against === 'user' ? 1 : 2)];
  return one && other && one.outcome !== other.outcome ? [one, other] : null;
}

function groupBy(all: readonly Opinions[], keyOf: (opinions: Opinions) => string): Opinions[][] {
  const groups = new Map<string, Opinions[]>();
  for (const opinions of all) groups.set(keyOf(opinions), [...(groups.get(keyOf(opinions)) ?? []), opinions]);
  return [...groups.values()];
}

function doubtAbout(ofAssertion: readonly Opinions[], against: Comparison): Doubt[] {
  const compared = ofAssertion.filter((opinions) => pairsOf(opinions, against).length > 0).length;
  const clashing = ofAssertion.filter((opinions) => clash(opinions, against));
  const [first] = clashing;
  if (!first || clashing.length < Math.max(FLAG_FROM.executions, FLAG_FROM.share * compared)) return [];
  const { skill, assertion, text } = first;
  const executions = clashing.map(({ execution }) => execution);
  return [{ skill, assertion, text, against, executions, compared, example: clash(first, against) ?? [] }];
}

export function calibrationOf(all: readonly Opinions[]): Calibration {
  const executions = groupBy(all, ({ execution }) => execution);
  const agreement = (against: Comparison): Agreement =>
    agreementOf(executions.map((own) => own.flatMap((opinions) => pairsOf(opinions, against))));
  const assertions = groupBy(all, ({ skill, assertion }) => `${skill}\0${assertion}`);
  const errors = all.flatMap(({ judge, second }) => [...judge, ...second]).filter(({ outcome }) => outcome === 'error');
  return {
    agreement: { self: agreement('self'), second: agreement('second'), user: agreement('user') },
    doubts: assertions.flatMap((own) => COMPARISONS.flatMap((against) => doubtAbout(own, against))),
    errors: errors.length,
    problems: [...new Set(errors.map(({ reason }) => reason))].slice(0, 3),
  };
}
