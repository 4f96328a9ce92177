import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../../core/base/user-error.ts';
import type { Battle } from '../../core/domain/battle.ts';
import { failedAnswer, formatUsd } from '../../core/domain/model-call.ts';
import { createGrader, type Grader } from '../../engine/grade/grader.ts';
import type { Model } from '../../engine/llm/model.ts';
import { saveBattle, saveBattleProgress } from '../../engine/store/battles.ts';
import { tryLock } from '../../engine/store/lock.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { gradeTrial } from '../../engine/trials/grade-trial.ts';
import { openTrials, type Trials } from '../../engine/trials/trials.ts';
import { computeBattleOutcome, type ScoredTrial } from './outcome.ts';
import type { BattleDeps } from './plan.ts';
import { scheduleTrials, type TrialSchedule } from './trial-schedule.ts';
import { listOmissionWarnings } from './warnings.ts';
import { writeBattleReport } from './write-report.ts';

/**
 * Wraps the judge so that its failure stops the trials, which could otherwise be paid for and never scored. Unreadable
 * replies will not improve later, so the battle continues despite them if checks can grade every hard criterion.
 */
export function stopTrialsOnJudgeFailure(trials: Trials, judge: Model, { entries }: TrialSchedule): Model {
  const needed = entries.some(({ criteria }) =>
    [...criteria.assertions, ...criteria.facts].some(({ check }) => !check),
  );
  return {
    ...judge,
    // The grader skips a judge that reports being stopped, and the trials would then never be stopped.
    stopped: () => null,
    async ask(request) {
      if (trials.stopped()?.kind === 'interrupted') return failedAnswer('unavailable', 'It was interrupted.');
      const answer = await judge.ask(request);
      if (!answer.ok && (answer.failure.kind !== 'unreadable' || (needed && judge.stopped()))) {
        const { kind, message } = answer.failure;
        trials.stop({ kind: kind === 'unreadable' ? 'unavailable' : kind, message: `The judge stopped. ${message}` });
      }
      return answer;
    },
  };
}

async function runAndScoreTrials(
  { entries }: TrialSchedule,
  trials: Trials,
  grader: Grader,
  onProgress: (scored: readonly ScoredTrial[]) => void,
): Promise<ScoredTrial[]> {
  const soFar: ScoredTrial[] = [];
  const runs = entries.map(async ({ spec, criteria }) => {
    try {
      const trial = await trials.run(spec);
      if (!trial) return [];
      const scored = { spec, trial, ...(await gradeTrial(grader, spec, trial, criteria)) };
      soFar.push(scored);
      onProgress(soFar);
      return [scored];
    } catch (error) {
      // For example a full disk.
      trials.stop({ kind: 'unavailable', message: 'A trial could not be stored.' });
      throw error;
    }
  });
  // Even after an error, running trials are awaited, so that they are cleaned up.
  await Promise.allSettled(runs);
  return (await Promise.all(runs)).flat();
}

async function runLocked(workspace: Workspace, initial: Battle, options: BattleDeps): Promise<Battle> {
  const { paths, store, now } = workspace;
  const { judge, budget, runner, report } = options;
  const schedule = await scheduleTrials(paths, initial, judge);
  const commit = schedule.checkout?.commit ?? null;
  const started: Battle = { ...initial, status: 'stopped', stop: null, ranAt: now(), commit, report: null };
  saveBattle(store, started);

  const spentBefore = budget.spentUsd();
  const costUsd = (): number => Number((initial.costUsd + budget.spentUsd() - spentBefore).toFixed(6));
  const trials = openTrials(workspace, budget, { since: initial.reuseSince, runner });
  const onProgress = (scored: readonly ScoredTrial[]): void => {
    const outcome = computeBattleOutcome(started, scored, false);
    saveBattleProgress(store, { ...started, outcome, costUsd: costUsd() });
    report?.(`Trials: ${scored.length} of ${schedule.entries.length} done, ${formatUsd(costUsd())} spent`);
  };
  try {
    onProgress([]);
    const grader = createGrader(store, stopTrialsOnJudgeFailure(trials, judge, schedule));
    const scored = await runAndScoreTrials(schedule, trials, grader, onProgress);
    if (scored.every(({ score }) => score === null)) {
      const [why = 'No criterion applied to any of them.'] = scored.flatMap(({ errors }) => errors);
      trials.stop({ kind: 'unavailable', message: `No trial could be scored. ${why}` });
    }
    const stop = trials.stopped();
    const outcome = computeBattleOutcome(started, scored, stop === null);
    const caveats = [...listOmissionWarnings(started, schedule), ...outcome.caveats];
    const ended: Battle = { ...started, stop, outcome: { ...outcome, caveats }, costUsd: costUsd() };
    const done: Battle = { ...ended, status: 'done' };
    const battle = stop ? ended : { ...done, report: writeBattleReport(workspace, done, schedule, scored, judge.name) };
    saveBattleProgress(store, battle);
    return battle;
  } finally {
    await trials.close();
  }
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
