import { getOrCreate } from '../../../core/base/maps.ts';
import type { TaskSplit } from '../../../core/domain/optimization.ts';
import type { StopReason } from '../../../core/domain/trial.ts';
import { type SearchDeps, SearchStopped, type TrialRequest } from './deps.ts';
import { type ByTask, createTaskScorer, type ScoredTrials, type TrialObservation } from './scores.ts';

interface Batch {
  readonly tasks: readonly string[];
  readonly repeats: number;
  /** The number of the first repeat. */
  readonly from?: number;
  readonly stage?: TrialRequest['stage'];
}

/** Runs batches of trials and scores them against the baseline. It never runs the same trial twice. */
export interface BatchRunner<O> {
  observe(text: string, batch: Batch): Promise<ByTask<O>>;
  measure<const T extends readonly string[]>(texts: T, batch: Batch): Promise<{ [K in keyof T]: ScoredTrials }>;
  /** Waits for the work, then throws if trials were stopped meanwhile. */
  unlessStopped<T>(work: Promise<T>): Promise<T>;
}

const UNSCORED: StopReason = {
  kind: 'unavailable',
  message:
    'No trial of a text could be scored. Check that the assertions apply to the tasks, and that the judge works.',
};

export async function runBaseline<O extends TrialObservation>(
  deps: SearchDeps<O>,
  original: string,
  { training, heldOut }: TaskSplit,
  baselineRepeats: number,
): Promise<BatchRunner<O>> {
  const started = new Map<string, Promise<O | null>>();
  const observeOnce = (trial: TrialRequest): Promise<O | null> =>
    getOrCreate(started, `${trial.stage} ${trial.repeat} ${trial.task}\0${trial.text}`, () => deps.observe(trial));
  const unlessStopped = async <T>(work: Promise<T>): Promise<T> => {
    const result = await work;
    const stop = deps.stopped();
    if (stop) throw new SearchStopped(stop);
    return result;
  };
  const observeAll = async (texts: readonly string[], batch: Batch): Promise<ByTask<O>[]> => {
    const { tasks, repeats, from = 0, stage = 'search' } = batch;
    // Interleave the texts, so that model drift affects each equally.
    const requests = Array.from({ length: repeats }, (_, index) =>
      tasks.flatMap((task) => texts.map((text) => ({ text, task, repeat: from + index, stage }))),
    ).flat();
    const results = await unlessStopped(Promise.all(requests.map(observeOnce)));
    const found = new Map(texts.map((text) => [text, new Map(tasks.map((task): [string, O[]] => [task, []]))]));
    for (const [index, { text, task }] of requests.entries()) {
      const observation = results[index];
      if (observation) found.get(text)?.get(task)?.push(observation);
    }
    return [...found.values()];
  };
  const observe = async (text: string, batch: Batch): Promise<ByTask<O>> =>
    (await observeAll([text], batch))[0] as ByTask<O>;

  const baseline = await observe(original, { tasks: [...training, ...heldOut], repeats: baselineRepeats });
  const scorers = new Map([...baseline].map(([task, trials]) => [task, createTaskScorer(trials)]));
  const score = (observed: ByTask<O>): ScoredTrials => {
    const scored = [...observed].map(
      ([task, trials]) => [task, trials.map(scorers.get(task) ?? createTaskScorer([]))] as const,
    );
    if (scored.every(([, trials]) => trials.every(({ overall }) => overall === null)))
      throw new SearchStopped(UNSCORED);
    return new Map(scored);
  };
  const measure = async (texts: readonly string[], batch: Batch): Promise<ScoredTrials[]> =>
    (await observeAll(texts, batch)).map(score);
  return { observe, unlessStopped, measure: measure as BatchRunner<O>['measure'] };
}
