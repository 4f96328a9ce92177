import pLimit from 'p-limit';
import { errorMessage, UserError } from '../../core/base/user-error.ts';
import type { CostEstimate } from '../../core/domain/model-call.ts';
import { INTERRUPTED_STOP, type StopReason } from '../../core/domain/trial.ts';
import { sumBy } from '../../core/stats/sum.ts';
import { ownsProcess } from '../../core/system/process-owner.ts';
import type { Budget } from '../llm/budget.ts';
import type { Runner, RunnerResult } from './runner.ts';

const MAX_CONCURRENT_RUNS = 5;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Makes runs within a budget, and never pays for the same one twice. */
export interface PaidRuns<Spec, Result> {
  stored(spec: Spec): Result | null;
  /** The cost of the runs that are not stored yet. */
  estimate(specs: readonly Spec[]): CostEstimate;
  /** The words that follow "paid by". Null if nothing can run; `stopped` then says why. */
  payer(): Promise<string | null>;
  /** Safe to call concurrently. Returns null once the runs have stopped. */
  run(spec: Spec): Promise<Result | null>;
  /** Starts no further run. Those under way finish and are stored. */
  stop(why: StopReason): void;
  stopped(): StopReason | null;
  /** From the first run until this is called, Ctrl-C stops the runs and leaves the process running. */
  close(): Promise<void>;
}

/** What one kind of run costs, and how it is stored. */
export interface RunKind<Spec, Result> {
  /** The `kind` that is passed to `Budget.spend`. */
  costKind(spec: Spec): string;
  estimateCost(spec: Spec): number;
  stored(spec: Spec): Result | null;
  save(spec: Spec, result: Result): void;
}

export function openPaidRuns<Spec, Result extends { readonly costUsd: number }>(
  budget: Budget,
  runner: Runner<Spec, Result>,
  { costKind, estimateCost, stored, save }: RunKind<Spec, Result>,
): PaidRuns<Spec, Result> {
  const queue = pLimit(MAX_CONCURRENT_RUNS);
  let stopped: StopReason | null = null;
  let prepared: Promise<string | null> | undefined;
  let listening = false;

  const stop = (why: StopReason): void => {
    stopped ??= why;
  };
  const interrupt = (): void => {
    stopped = INTERRUPTED_STOP;
  };
  const payer = (): Promise<string | null> => {
    prepared ??= runner.prepare().then((found) => {
      if ('payer' in found) return found.payer;
      stop({ kind: 'unavailable', message: found.obstacle });
      return null;
    });
    return prepared;
  };

  const attempt = async (spec: Spec, capUsd: number): Promise<RunnerResult<Result>> => {
    // The runs may have stopped while this one waited for the budget.
    if (stopped) return { stop: stopped, costUsd: 0 };
    try {
      return await runner.run(spec, capUsd);
    } catch (error) {
      const message = error instanceof UserError ? `${error.message} ${error.hint}` : errorMessage(error);
      return { stop: { kind: 'unavailable', message }, costUsd: 0 };
    }
  };

  const runNew = async (spec: Spec): Promise<Result | null> => {
    if (!listening && ownsProcess()) for (const signal of SIGNALS) process.once(signal, interrupt);
    listening = true;
    if (!stopped) await payer();
    if (stopped) return null;
    const result = await budget.spend(costKind(spec), estimateCost(spec), ({ usd, isFirst }) =>
      // Each run may use its reservation and an equal share of the money that is not reserved.
      attempt(spec, usd + budget.leftUsd() / (isFirst ? 1 : queue.activeCount)),
    );
    if (result === null || 'stop' in result) {
      stop(result?.stop ?? { kind: 'over-budget', message: budget.refusalMessage() });
      return null;
    }
    save(spec, result);
    return result;
  };

  return {
    stored,
    payer,
    stop,
    stopped: () => stopped,
    estimate(specs) {
      const open = specs.filter((spec) => !stored(spec));
      return { calls: open.length, usd: sumBy(open, estimateCost) };
    },
    run: async (spec) => stored(spec) ?? queue(runNew, spec),
    async close() {
      await runner.cleanUp();
      for (const signal of SIGNALS) process.off(signal, interrupt);
    },
  };
}
