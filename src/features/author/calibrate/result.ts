import { groupBy } from '../../../core/base/maps.ts';
import { DECIDED_OUTCOMES, type DecidedOutcome, type Grade } from '../../../core/domain/grade.ts';
import { estimateRate, type Interval, type Rate } from '../../../core/stats/rate.ts';
import { sumBy } from '../../../core/stats/sum.ts';

/** Two grades of the same assertion in the same execution. */
export type GradePair = readonly [DecidedOutcome, DecidedOutcome];

export interface Agreement {
  /** The share of pairs that agree. */
  readonly raw: Rate;
  /** Cohen's kappa: 1 is full agreement, 0 what chance gives. Null when both sides only ever gave one grade. */
  readonly kappa: number | null;
  readonly kappaInterval: Interval | null;
  /** The number of executions with at least one pair. */
  readonly executions: number;
}

/**
 * Takes the pairs of each execution. Kappa's interval is the raw agreement's interval, rescaled, because a bootstrap
 * interval would shrink to a point on a small sample with no disagreement.
 */
export function measureAgreement(executions: readonly (readonly GradePair[])[]): Agreement {
  const pairs = executions.flat();
  const raw = estimateRate(
    executions.map((own) => ({ hits: own.filter(([a, b]) => a === b).length, total: own.length })),
  );
  const share = (side: 0 | 1, outcome: DecidedOutcome): number =>
    pairs.filter((pair) => pair[side] === outcome).length / pairs.length;
  const chance = sumBy(DECIDED_OUTCOMES, (outcome) => share(0, outcome) * share(1, outcome));
  const base = { raw, executions: executions.filter((own) => own.length > 0).length };
  if (raw.share === null || raw.interval === null || chance === 1) return { ...base, kappa: null, kappaInterval: null };
  const beyondChance = (agreed: number): number => Math.max(-1, (agreed - chance) / (1 - chance));
  const [low, high] = raw.interval;
  return { ...base, kappa: beyondChance(raw.share), kappaInterval: [beyondChance(low), beyondChance(high)] };
}

/** Agreement is commonly called substantial from this kappa up. */
export const GOOD_KAPPA = 0.6;
/** An assertion is flagged from this many disagreements. One may be an odd run, and a few among many may be noise. */
const FLAG_THRESHOLD = { executions: 2, share: 0.2 };

/** All the grades of one assertion in one execution. */
export interface GradeSet {
  readonly skill: string;
  readonly execution: string;
  readonly assertion: string;
  readonly text: string;
  /** One per repeat, including errors. */
  readonly judge: readonly Grade[];
  readonly second: readonly Grade[];
  readonly user: DecidedOutcome | null;
}

type DecidedGrade = { readonly outcome: DecidedOutcome; readonly reason: string | null };

export const JUDGE_COMPARISONS = ['self', 'second', 'user'] as const;
export type JudgeComparison = (typeof JUDGE_COMPARISONS)[number];

/**
 * An assertion that needs rewording. Against `self`, the judge's repeats differ. Against the others, the judge
 * consistently gives a different grade than they do.
 */
export interface FlaggedAssertion {
  readonly skill: string;
  readonly assertion: string;
  readonly text: string;
  readonly against: JudgeComparison;
  readonly executions: readonly string[];
  readonly compared: number;
  /** The two conflicting grades in the first of those executions. */
  readonly example: readonly DecidedGrade[];
}

export interface Calibration {
  readonly agreement: Readonly<Record<JudgeComparison, Agreement>>;
  readonly doubts: readonly FlaggedAssertion[];
  /** The number of grades that failed. They are left out of every figure. */
  readonly errors: number;
  readonly problems: readonly string[];
}

export type JudgeTrust = 'good' | 'poor' | 'unclear' | 'one-sided' | 'not-measured';

/** `one-sided` means that every grade was the same, so kappa is undefined. */
export function rateJudgeTrust({ raw, kappaInterval }: Agreement): JudgeTrust {
  if (raw.total === 0) return 'not-measured';
  if (kappaInterval === null) return 'one-sided';
  if (kappaInterval[0] >= GOOD_KAPPA) return 'good';
  return kappaInterval[1] < GOOD_KAPPA ? 'poor' : 'unclear';
}

function decidedGrades(grades: readonly Grade[]): DecidedGrade[] {
  return grades.flatMap(({ outcome, reason }) => (outcome === 'error' ? [] : { outcome, reason }));
}

function referenceGrades({ second, user }: GradeSet, against: 'second' | 'user'): DecidedGrade[] {
  return against === 'second' ? decidedGrades(second) : user === null ? [] : [{ outcome: user, reason: null }];
}

/** Only the judge's first grade is compared with others, because an assessment also asks only once. */
function gradePairs(gradeSet: GradeSet, against: JudgeComparison): GradePair[] {
  const own = decidedGrades(gradeSet.judge).map(({ outcome }) => outcome);
  if (against === 'self')
    return own.flatMap((one, index) => own.slice(index + 1).map((other): GradePair => [one, other]));
  const [first, other] = [own[0], referenceGrades(gradeSet, against)[0]];
  return first && other ? [[first, other.outcome]] : [];
}

function unanimousGrade(given: readonly DecidedGrade[], least: number): DecidedGrade | undefined {
  return given.length >= least && given.every(({ outcome }) => outcome === given[0]?.outcome) ? given[0] : undefined;
}

function findDisagreement(gradeSet: GradeSet, against: JudgeComparison): DecidedGrade[] | null {
  const own = decidedGrades(gradeSet.judge);
  const [one, other] =
    against === 'self'
      ? [own[0], own.find(({ outcome }) => outcome !== own[0]?.outcome)]
      : [unanimousGrade(own, 2), unanimousGrade(referenceGrades(gradeSet, against), against === 'user' ? 1 : 2)];
  return one && other && one.outcome !== other.outcome ? [one, other] : null;
}

function flagAssertion(ofAssertion: readonly GradeSet[], against: JudgeComparison): FlaggedAssertion[] {
  const compared = ofAssertion.filter((gradeSet) => gradePairs(gradeSet, against).length > 0).length;
  const disagreeing = ofAssertion.filter((gradeSet) => findDisagreement(gradeSet, against));
  const [first] = disagreeing;
  if (!first || disagreeing.length < Math.max(FLAG_THRESHOLD.executions, FLAG_THRESHOLD.share * compared)) return [];
  const { skill, assertion, text } = first;
  const executions = disagreeing.map(({ execution }) => execution);
  return [{ skill, assertion, text, against, executions, compared, example: findDisagreement(first, against) ?? [] }];
}

export function summarizeCalibration(all: readonly GradeSet[]): Calibration {
  const executions = [...groupBy(all, ({ execution }) => execution).values()];
  const agreement = (against: JudgeComparison): Agreement =>
    measureAgreement(executions.map((own) => own.flatMap((gradeSet) => gradePairs(gradeSet, against))));
  const assertions = [...groupBy(all, ({ skill, assertion }) => `${skill}\0${assertion}`).values()];
  const errors = all.flatMap(({ judge, second }) => [...judge, ...second]).filter(({ outcome }) => outcome === 'error');
  return {
    agreement: { self: agreement('self'), second: agreement('second'), user: agreement('user') },
    doubts: assertions.flatMap((own) => JUDGE_COMPARISONS.flatMap((against) => flagAssertion(own, against))),
    errors: errors.length,
    problems: [...new Set(errors.map(({ reason }) => reason))].slice(0, 3),
  };
}
