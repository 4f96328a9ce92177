import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../../core/base/user-error.ts';
import type { Battle } from '../../core/domain/battle.ts';
import { formatUsd, roundUsd } from '../../core/domain/model-call.ts';
import { saveBattle, saveBattleProgress } from '../../engine/store/battles.ts';
import { tryLock } from '../../engine/store/lock.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { computeBattleOutcome } from './outcome.ts';
import type { BattleDeps } from './plan.ts';
import { runScheduledTrials } from './run-trials.ts';
import { scheduleTrials } from './trial-schedule.ts';
import { findSameReport, writeBattleReport } from './write-report.ts';

async function runLocked(workspace: Workspace, initial: Battle, options: BattleDeps): Promise<Battle> {
  const { paths, store, now } = workspace;
  const { judge, budget, report } = options;
  const schedule = await scheduleTrials(paths, initial, judge);
  const commit = schedule.checkout?.commit ?? null;
  const started: Battle = { ...initial, status: 'stopped', stop: null, ranAt: now(), commit, report: null };
  saveBattle(store, started);

  const spentBefore = budget.spentUsd();
  const costUsd = (): number => roundUsd(initial.costUsd + budget.spentUsd() - spentBefore);
  const { scored, outcome, stop, allCached, pairs } = await runScheduledTrials(
    workspace,
    started,
    schedule,
    options,
    (soFar) => {
      saveBattleProgress(store, {
        ...started,
        outcome: computeBattleOutcome(started, soFar, null),
        costUsd: costUsd(),
      });
      report?.(`Trials: ${soFar.length} of ${schedule.entries.length} done, ${formatUsd(costUsd())} spent`);
    },
  );
  let battle: Battle = { ...started, status: stop ? 'stopped' : 'done', stop, outcome, costUsd: costUsd() };
  if (stop === null) {
    const earlier = allCached ? findSameReport(store, battle) : null;
    battle = {
      ...battle,
      report: earlier ?? writeBattleReport(workspace, battle, schedule, { scored, pairs }, judge.name),
    };
  }
  saveBattleProgress(store, battle);
  return battle;
}

/** Stores the battle and runs its remaining trials. Returns it done with its report, or stopped with the reason. */
export async function runBattle(workspace: Workspace, battle: Battle, options: BattleDeps): Promise<Battle> {
  if (battle.status === 'done') return battle;
  // Two processes running one battle would each pay for its trials.
  const lockFile = path.join(workspace.paths.state, `battle-${battle.id}.lock`);
  const release = tryLock(lockFile);
  if (!release) {
    throw new UserError(`Battle ${battle.id} is being run by another process.`, 'Let it finish, or end that process.');
  }
  const result = await runLocked(workspace, battle, options).finally(release);
  // Removing the file earlier would let two processes lock different files of the same name.
  if (result.status === 'done') fs.rmSync(lockFile, { force: true });
  return result;
}
