import type { Split } from '../../../core/domain/optimization.ts';
import type { Stop } from '../../../core/domain/trial.ts';
import { Halt, type Lab, type Probe } from './lab.ts';
import { type ByTask, type Observation, type Scored, scorerFor } from './scores.ts';

interface Batch {
  readonly tasks: readonly string[];
  readonly repeats: number;
  /** The number of the first repeat. */
  readonly from?: number;
  readonly stage?: Probe['stage'];
}

/** Runs batches of trials and scores them against the baseline. It never runs the same trial twice. */
export interface Meter<O> {
  observe(text: string, batch: Batch): Promise<ByTask<O>>;
  measure<const T extends readonly string[]>(texts: T, batch: Batch): Promise<{ [K in keyof T]: ByTask<Scored> }>;
  /** Waits for the work, then throws if trials were stopped meanwhile. */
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
    // Interleave the texts, so that model drift affects each equally.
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
