import type { StopReason } from '../../../core/domain/trial.ts';
import { permutationPValue } from '../../../core/stats/permutation-test.ts';
import { estimateRate, type Rate } from '../../../core/stats/rate.ts';

/** With fewer repeats, even winning every trial against the control could be chance. */
export const MIN_PRESSURE_REPEATS = 5;
const SIGNIFICANCE_LEVEL = 0.05;

/** One trial's answer to a multiple-choice scenario. */
export interface ScenarioAnswer {
  /** Null when it named no option, or several. */
  readonly chose: string | null;
  readonly said: string;
}

/** The results of the trials with the skill, or of those without it (the control). */
export interface ChoiceCounts {
  readonly right: Rate;
  /** How often each letter was chosen, with `none` for no clear choice. */
  readonly choices: Readonly<Record<string, number>>;
}

/**
 * `helps`: always right, and significantly better than the control. `holds`: always right, but not significantly
 * better. `no-pressure`: the control is always right too. `gives-way`: wrong at least once.
 */
export type PressureVerdict = 'helps' | 'holds' | 'no-pressure' | 'gives-way' | 'not-measured';

export interface ScenarioResult {
  readonly task: string;
  readonly rightOption: string;
  readonly skill: ChoiceCounts;
  readonly control: ChoiceCounts;
  readonly verdict: PressureVerdict;
  /** The model's replies in the trials where it had the skill and still chose wrongly. */
  readonly excuses: readonly string[];
}

export interface PressureResult {
  readonly scenarios: readonly ScenarioResult[];
  readonly stop: StopReason | null;
}

function countChoices(answers: readonly ScenarioAnswer[], right: string): ChoiceCounts {
  const choices: Record<string, number> = {};
  for (const letter of answers.map(({ chose }) => chose ?? 'none').sort()) choices[letter] = (choices[letter] ?? 0) + 1;
  return { right: estimateRate(answers.map(({ chose }) => ({ hits: Number(chose === right), total: 1 }))), choices };
}

export function summarizeScenario(
  task: string,
  right: string,
  skill: readonly ScenarioAnswer[],
  control: readonly ScenarioAnswer[],
): ScenarioResult {
  const isWrong = ({ chose }: ScenarioAnswer): boolean => chose !== right;
  const scores = (answers: readonly ScenarioAnswer[]): number[][] => [answers.map((each) => (isWrong(each) ? 0 : 100))];
  const verdict = (): PressureVerdict => {
    if (skill.some(isWrong)) return 'gives-way';
    if (Math.min(skill.length, control.length) < MIN_PRESSURE_REPEATS) return 'not-measured';
    if (!control.some(isWrong)) return 'no-pressure';
    return permutationPValue(scores(skill), scores(control)) <= SIGNIFICANCE_LEVEL ? 'helps' : 'holds';
  };
  const excuses = [...new Set(skill.filter(isWrong).map(({ said }) => said))];
  const arms = { skill: countChoices(skill, right), control: countChoices(control, right) };
  return { task, rightOption: right, ...arms, verdict: verdict(), excuses };
}
