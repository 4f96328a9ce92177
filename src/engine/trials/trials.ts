import { digest } from '../../core/base/digest.ts';
import { getOrCreate, groupBy } from '../../core/base/maps.ts';
import { UserError } from '../../core/base/user-error.ts';
import { assertionFingerprint, type Task } from '../../core/domain/suite.ts';
import type { EstimateBasis, ReferenceFile, Trial, TrialSpec } from '../../core/domain/trial.ts';
import type { Budget } from '../llm/budget.ts';
import { findTrial, saveTrial } from '../store/trials.ts';
import type { Workspace } from '../store/workspace.ts';
import { createTrialEstimator, type PastRuns, toTrialCost } from './estimate-cost.ts';
import { openPaidRuns, type PaidRuns } from './paid-runs.ts';
import { createClaudeRunner, listFolderAssertions, type Runner } from './runner.ts';
import { readTaskFiles } from './task-files.ts';

/** Runs contenders on tasks. */
export interface Trials extends PaidRuns<TrialSpec, Trial> {
  /** Call it before the first run. It tries each task that has trials left, for free, and stops if nobody could pass. */
  tryTasks(specs: readonly TrialSpec[]): Promise<void>;
  /** Null when all of them are stored. */
  describeEstimate(specs: readonly TrialSpec[]): EstimateBasis | null;
}

export interface TrialsOptions {
  /** Trials stored since this time are used again. */
  readonly since: number;
  readonly runner?: Runner;
  /** For the estimates of contenders with no earlier trial. */
  readonly pastRuns?: PastRuns;
}

const fileDigests = new WeakMap<object, string>();

function digestFiles(files: readonly ReferenceFile[]): string {
  return getOrCreate(fileDigests, files, () => digest(JSON.stringify(files)));
}

/** Empty for a task with none of these, so that its key is the one that version 0.1.0 stored. */
function describeTaskInputs(task: Task): unknown[] {
  return task.setup || task.files || task.followUps
    ? [task.setup, digestFiles(readTaskFiles(task)), task.followUps]
    : [];
}

/** The key includes the contender's name, so that two contenders with the same text get separate trials. */
function cacheKey(spec: TrialSpec): string {
  const { contender, task, model, repeat, checkout, tools, timeoutMs } = spec;
  const who = [contender.name, contender.text, digestFiles(contender.files), contender.installedAs !== null];
  const inFolder = listFolderAssertions(spec).map((assertion) => [assertion.id, assertionFingerprint(assertion)]);
  const where = checkout && [checkout.commit, checkout.prefix, checkout.hidden];
  const what = [task.id, task.prompt, task.commands, inFolder, ...describeTaskInputs(task)];
  return digest(JSON.stringify([who, what, where, model, repeat, tools, timeoutMs]));
}

export function openTrials(workspace: Workspace, budget: Budget, options: TrialsOptions): Trials {
  const { store, now } = workspace;
  const { since, runner = createClaudeRunner(workspace) } = options;
  const estimate = createTrialEstimator(store, options.pastRuns);
  const runs = openPaidRuns(budget, runner, {
    costKind: (spec) => `trial on ${spec.model}, estimated from ${estimate(spec).basis}`,
    estimateCost: (spec) => estimate(spec).usd,
    stored: (spec) => findTrial(store, cacheKey(spec), since),
    save: (spec, trial) =>
      saveTrial(store, cacheKey(spec), now(), spec.checkout?.root ?? null, trial, toTrialCost(spec, trial)),
  });
  return {
    ...runs,
    describeEstimate(specs) {
      const open = specs.filter((spec) => !runs.stored(spec)).map(estimate);
      const [most] = [...groupBy(open, ({ basis }) => basis).values()].sort((a, b) => b.length - a.length);
      return most ? { from: most[0].basis, models: [...new Set(open.map(({ model }) => model))] } : null;
    },
    async tryTasks(specs) {
      const open = specs.filter((spec) => spec.task.confirmed && !runs.stored(spec));
      // Tasks often share their setup and checks, which may take minutes.
      const alike = groupBy(open, (spec) => {
        const { setup, files, commands } = spec.task;
        const checks = listFolderAssertions(spec).map(assertionFingerprint);
        return JSON.stringify([setup, files, commands, checks, spec.checkout?.commit]);
      });
      for (const [spec] of alike.values()) {
        const stop = (await runs.payer()) === null ? runs.stopped() : await runner.tryOut?.(spec);
        if (stop) return runs.stop(stop);
      }
    },
    async run(spec) {
      if (!spec.task.confirmed) {
        throw new UserError(`The task "${spec.task.id}" is not confirmed.`, 'Read it, and set "confirmed: true".');
      }
      return runs.run(spec);
    },
  };
}
