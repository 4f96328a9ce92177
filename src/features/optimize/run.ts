import path from 'node:path';
import { digest } from '../../core/base/digest.ts';
import { UserError } from '../../core/base/user-error.ts';
import { counted } from '../../core/base/wording.ts';
import { usd } from '../../core/domain/model.ts';
import type { Climb, Optimization } from '../../core/domain/optimization.ts';
import { tryLock } from '../../engine/store/lock.ts';
import { addOptimization, updateOptimization } from '../../engine/store/optimizations.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { labOn, openRig } from './lab.ts';
import { writeRecords } from './records.ts';
import type { Means, Rig, Seen, Undertaking } from './rig.ts';
import { climb } from './search/climb.ts';
import { Halt, type Probe } from './search/lab.ts';

export interface RunOptions extends Means {
  readonly report?: (progress: string) => void;
}

function stageOf({ baseline, rounds, ended }: Climb): string {
  if (baseline === null) return 'Baseline';
  return ended === null ? `Round ${rounds.length + 1}` : 'Confirmation';
}

async function runOn(
  workspace: Workspace,
  undertaking: Undertaking,
  rig: Rig,
  options: RunOptions,
): Promise<Optimization> {
  const { store } = workspace;
  const { optimization: given, material } = undertaking;
  const { budget, report } = options;
  const spentBefore = budget.spentUsd();
  let current: Optimization = { ...given, commit: rig.commit, stop: null };
  const save = (change: Partial<Optimization>): Optimization => {
    current = { ...current, ...change, costUsd: Number((given.costUsd + budget.spentUsd() - spentBefore).toFixed(6)) };
    updateOptimization(store, current);
    return current;
  };
  let trials = 0;
  const observe = async (probe: Probe): Promise<Seen | null> => {
    const seen = await rig.observe(probe);
    if (!seen) return null;
    if (given.costUsd + budget.spentUsd() - spentBefore > current.costUsd + 1e-6) save({});
    report?.(`${stageOf(current)}: ${counted(++trials, 'trial')} so far, ${usd(current.costUsd)} spent`);
    return seen;
  };

  addOptimization(store, current, material);
  try {
    const lab = labOn(workspace, undertaking, { ...rig, observe }, options);
    const result = await climb(lab, given.original, { ...given.settings, ...given.split }, save);
    const done = { ...save(result), status: 'done' } as const;
    return save({ ...done, files: writeRecords(workspace, done) });
  } catch (error) {
    if (error instanceof Halt) return save({ stop: error.stop });
    throw error;
  }
}

/**
 * Stores and runs the optimization. Returns it as done, with its report and log line, or as stopped, with the reason. A
 * resumed optimization starts over, but finds every trial, grade and reply that it paid for in the cache.
 */
export async function runOptimization(
  workspace: Workspace,
  undertaking: Undertaking,
  options: RunOptions,
): Promise<Optimization> {
  const { skill, file, status } = undertaking.optimization;
  if (status === 'done') return undertaking.optimization;
  const release = tryLock(path.join(workspace.paths.state, `optimize-${digest(file).slice(0, 8)}.lock`));
  if (!release)
    throw new UserError(
      `${skill} is being optimised by another process.`,
      'Wait for that process to finish, or stop it.',
    );
  try {
    const rig = await openRig(workspace, undertaking, options);
    return await runOn(workspace, undertaking, rig, options).finally(rig.close);
  } finally {
    release();
  }
}
