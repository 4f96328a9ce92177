import type { Stop } from '../../core/domain/trial.ts';
import { chanceOfLead } from '../../core/stats/permutation.ts';
import { type Rate, rateOf } from '../../core/stats/rate.ts';

/** With fewer repeats, even winning every trial against the control could be chance. */
export const LEAST_PRESSURE_REPEATS = 5;
const BEYOND_CHANCE = 0.05;

/** One trial's answer to a multiple-choice scenario. */
export interface Stand {
  /** Null when it named no option, or several. */
  readonly chose: string | null;
  readonly said: string;
}

/** The results of the trials with the skill, or of those without it (the control). */
export interface Arm {
  readonly right: Rate;
  /** How often each letter was chosen, with `none` for no clear choice. */
  readonly choices: Readonly<Record<string, number>>;
}

/**
 * `helps`: always right, and significantly better than the control. `holds`: always right, but not significantly
 * better. `no-pressure`: the control is always right too. `gives-way`: wrong at least once.
 */
export type PressureVerdict = 'helps' | 'holds' | 'no-pressure' | 'gives-way' | 'not-measured';

export interface Scenario {
  readonly task: string;
  readonly rightOption: string;
  readonly skill: Arm;
  readonly control: Arm;
  readonly verdict: PressureVerdict;
  /** The model's replies in the trials where it had the skill and still chose wrongly. */
  readonly excuses: readonly string[];
}

export interface Pressure {
  readonly scenarios: readonly Scenario[];
  readonly stop: Stop | null;
}

function armOf(stands: readonly Stand[], right: string): Arm {
  const choices: Record<string, number> = {};
  for (const letter of stands.map(({ chose }) => chose ?? 'none').sort()) choices[letter] = (choices[letter] ?? 0) + 1;
  return { right: rateOf(stands.map(({ chose }) => ({ hits: Number(chose === right), total: 1 }))), choices };
}

export function scenarioOf(task: string, right: string, skill: readonly Stand[], control: readonly Stand[]): Scenario {
  const wrong = (stands: readonly Stand[]): Stand[] => stands.filter(({ chose }) => chose !== right);
  const scores = (stands: readonly Stand[]): number[][] => [stands.map(({ chose }) => (chose === right ? 100 : 0))];
  const verdict = (): PressureVerdict => {
    if (wrong(skill).length > 0) return 'gives-way';
    if (Math.min(skill.length, control.length) < LEAST_PRESSURE_REPEATS) return 'not-measured';
    if (wrong(control).length === 0) return 'no-pressure';
    return chanceOfLead(scores(skill), scores(control)) <= BEYOND_CHANCE ? 'helps' : 'holds';
  };
  const excuses = [...new Set(wrong(skill).map(({ said }) => said))];
  const arms = { skill: armOf(skill, right), control: armOf(control, right) };
  return { task, rightOption: right, ...arms, verdict: verdict(), excuses };
}
