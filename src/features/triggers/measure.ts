import type { TriggerPrompts } from '../../core/domain/suite.ts';
import { DEFAULT_MODEL } from '../../core/domain/trial.ts';
import {
  DEFAULT_TRIGGER_REPEATS,
  type ModelTriggerRates,
  measureTriggerRates,
  measureTriggerRatesByModel,
  type TriggerAttempt,
  type TriggerRates,
  type TriggerSetup,
  type TriggerSpec,
} from '../../core/domain/triggers.ts';
import type { TriggerTests } from './runs.ts';

const NOT_LISTED =
  'Claude Code did not confirm that it listed the skill for the model, and the skill fired in no run. Look for managed settings that switch off attachments.';

type TriggerMeasure = TriggerRates & { readonly models: readonly ModelTriggerRates[] };

export interface TriggerSpecOptions {
  /** Replaces the skill's own description in the listing. */
  readonly description?: string;
  readonly repeats?: number;
  readonly models?: readonly string[];
  /** Runs with different repeat numbers are cached separately, so this gives new samples. */
  readonly firstRepeat?: number;
}

/** Every prompt runs once before any is repeated, so that a test that stops early has tried them all. */
export function buildTriggerSpecs(
  given: TriggerSetup,
  { should, shouldNot }: TriggerPrompts,
  options: TriggerSpecOptions = {},
): TriggerSpec[] {
  const { description, repeats = DEFAULT_TRIGGER_REPEATS, models = [DEFAULT_MODEL], firstRepeat = 0 } = options;
  const setup = description === undefined ? given : { ...given, skill: { ...given.skill, description } };
  const prompts = [...new Set([...should, ...shouldNot])];
  return Array.from({ length: repeats }, (_, index) => firstRepeat + index).flatMap((repeat) =>
    models.flatMap((model) =>
      prompts.map((prompt) => ({ setup, prompt, should: should.includes(prompt), model, repeat })),
    ),
  );
}

/** Unless some run shows that the model was offered the skill, runs in which it did not fire count as errors. */
function markUnconfirmedAsErrors(ran: readonly TriggerAttempt[]): readonly TriggerAttempt[] {
  if (ran.some(({ run }) => run !== null && run.outcome !== 'error' && !run.unconfirmed)) return ran;
  return ran.map(({ spec, run }) => ({
    spec,
    run: run?.outcome === 'quiet' ? { outcome: 'error', problem: NOT_LISTED, costUsd: run.costUsd } : run,
  }));
}

/** An attempt with no run counts in no rate, so this also gives the empty result of a test that was not run. */
export function measureTriggerAttempts(attempts: readonly TriggerAttempt[]): TriggerMeasure {
  const counted = markUnconfirmedAsErrors(attempts);
  return { ...measureTriggerRates(counted), models: measureTriggerRatesByModel(counted) };
}

/** Measures the runs that could be made. `tests.stopped()` says why any others were not. */
export async function measureTriggers(
  tests: TriggerTests,
  specs: readonly TriggerSpec[],
  onProgress?: (done: number) => void,
): Promise<TriggerMeasure> {
  let done = 0;
  const ran = await Promise.all(
    specs.map(async (spec) => {
      const run = await tests.run(spec);
      if (run) onProgress?.(++done);
      return { spec, run };
    }),
  );
  return measureTriggerAttempts(ran);
}
