import type { Split, TriedVariant, Variant } from '../../../core/domain/optimization.ts';
import type { Stop } from '../../../core/domain/trial.ts';
import { type ByTask, type Observation, type Scored, scorerFor } from './scores.ts';

/** The confirmation's trials are apart from the search's, whatever their repeat. */
export type Stage = 'search' | 'confirmation';

export interface Probe {
  readonly text: string;
  readonly task: string;
  readonly repeat: number;
  readonly stage: Stage;
}

/** A variant with its edits made, or with the rule that it breaks. */
export type Proposal = Variant & ({ readonly text: string } | { readonly fault: string });

/** All that a variant may be learned from. Nothing in it tells of a held-out task. */
export interface Briefing<O> {
  readonly parent: string;
  readonly training: ByTask<O>;
  /** By round. */
  readonly tried: readonly (readonly (Variant & Pick<TriedVariant, 'trainingGain'> & { readonly note: string })[])[];
}

/** Everything in a climb that costs money or is left to chance. */
export interface Lab<O extends Observation> {
  /** Null for a trial that could not be graded, or once it has stopped. */
  observe(probe: Probe): Promise<O | null>;
  propose(briefing: Briefing<O>): Promise<readonly Proposal[]>;
  /** The critical questions that the parent passes and the variant does not. */
  newlyFailing(parent: string, variant: string): Promise<readonly string[]>;
  stopped(): Stop | null;
}

/** Ends a climb from any depth, so that nothing is ever decided on part of its trials. */
export class Halt extends Error {
  readonly stop: Stop;

  constructor(stop: Stop) {
    super(stop.message);
    this.stop = stop;
  }
}

export interface Batch {
  readonly tasks: readonly string[];
  readonly repeats: number;
  /** The first repeat. */
  readonly from?: number;
  readonly stage?: Stage;
}

/** A lab with the baseline taken. It asks for no trial twice. */
export interface Meter<O> {
  observe(text: string, batch: Batch): Promise<ByTask<O>>;
  measure<const T extends readonly string[]>(texts: T, batch: Batch): Promise<{ [K in keyof T]: ByTask<Scored> }>;
  /** Gives the work's result unless the lab has stopped by then. */
  whole<T>(work: Promise<T>): Promise<T>;
}

const UNSCORED: Stop = {
  kind: 'unavailable',
  message:
    'No trial of a text could be scored. Check that the assertions apply to the tasks, and that the judge works.',
};

export async function takeBaseline<O extends Observation>(
  lab: Lab<O>,
  original: string,
  { training, heldOut }: Split,
  baselineRepeats: number,
): Promise<Meter<O>> {
  const asked = new Map<string, Map<string, Promise<O | null>>>();
  const once = (probe: Probe): Promise<O | null> => {
    const ofText = asked.get(probe.text) ?? new Map<string, Promise<O | null>>();
    const key = `${probe.stage} ${probe.repeat} ${probe.task}`;
    const answer = ofText.get(key) ?? lab.observe(probe);
    asked.set(probe.text, ofText.set(key, answer));
    return answer;
  };
  const whole = async <T>(work: Promise<T>): Promise<T> => {
    const result = await work;
    const stop = lab.stopped();
    if (stop) throw new Halt(stop);
    return result;
  };
  const observeAll = async (texts: readonly string[], batch: Batch): Promise<ByTask<O>[]> => {
    const { tasks, repeats, from = 0, stage = 'search' } = batch;
    // Texts take turns, so that a model that drifts treats them alike.
    const probes = Array.from({ length: repeats }, (_, index) =>
      tasks.flatMap((task) => texts.map((text) => ({ text, task, repeat: from + index, stage }))),
    ).flat();
    const seen = await whole(Promise.all(probes.map(once)));
    const found = new Map(texts.map((text) => [text, new Map(tasks.map((task): [string, O[]] => [task, []]))]));
    for (const [index, { text, task }] of probes.entries()) {
      const observation = seen[index];
      if (observation) found.get(text)?.get(task)?.push(observation);
    }
    return [...found.values()];
  };
  const observe = async (text: string, batch: Batch): Promise<ByTask<O>> =>
    (await observeAll([text], batch))[0] as ByTask<O>;

  const baseline = await observe(original, { tasks: [...training, ...heldOut], repeats: baselineRepeats });
  const scorers = new Map([...baseline].map(([task, trials]) => [task, scorerFor(trials)]));
  const score = (observed: ByTask<O>): ByTask<Scored> => {
    const scored = [...observed].map(
      ([task, trials]) => [task, trials.map(scorers.get(task) ?? scorerFor([]))] as const,
    );
    if (scored.every(([, trials]) => trials.every(({ overall }) => overall === null))) throw new Halt(UNSCORED);
    return new Map(scored);
  };
  const measure = async (texts: readonly string[], batch: Batch): Promise<ByTask<Scored>[]> =>
    (await observeAll(texts, batch)).map(score);
  return { observe, whole, measure: measure as Meter<O>['measure'] };
}
