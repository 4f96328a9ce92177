import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../../core/base/user-error.ts';
import type { Battle } from '../../core/domain/battle.ts';
import { failedAnswer, usd } from '../../core/domain/model.ts';
import { createGrader, type Grader } from '../../engine/grade/grader.ts';
import type { Model } from '../../engine/llm/model.ts';
import { saveBattle, saveBattleProgress } from '../../engine/store/battles.ts';
import { tryLock } from '../../engine/store/lock.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { gradeTrial } from '../../engine/trials/grade-trial.ts';
import { openTrials, type Trials } from '../../engine/trials/trials.ts';
import { outcomeOf, type ScoredTrial } from './battle-outcome.ts';
import { type LineUp, lineUp } from './line-up.ts';
import type { Means } from './plan.ts';
import { writeReport } from './report.ts';
import { omissions } from './warnings.ts';

export interface RunOptions extends Means {
  readonly report?: (progress: string) => void;
}

/**
 * A judge that cannot answer stops the trials, so that none is paid for that cannot be scored. One whose replies make
 * no sense will be no better later, so the battle goes on without it when checks can grade every hard criterion.
 */
export function tiedTo(trials: Trials, judge: Model, { entries }: LineUp): Model {
  const needed = entries.some(({ criteria }) =>
    [...criteria.assertions, ...criteria.facts].some(({ check }) => !check),
  );
  return {
    ...judge,
    // Otherwise the grader would not ask a judge that has stopped, and the trials would never hear of it.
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

async function scoreAll(
  { entries }: LineUp,
  trials: Trials,
  grader: Grader,
  onProgress: (scored: readonly ScoredTrial[]) => void,
): Promise<ScoredTrial[]> {
  const soFar: ScoredTrial[] = [];
  const settled = await Promise.allSettled(
    entries.map(async ({ spec, criteria }) => {
      try {
        const trial = await trials.run(spec);
        if (!trial) return [];
        const scored = { spec, trial, ...(await gradeTrial(grader, spec, trial, criteria)) };
        soFar.push(scored);
        onProgress(soFar);
        return [scored];
      } catch (error) {
        // Such as a full disk. The trials under way are waited for, so that they are cleaned up.
        trials.stop({ kind: 'unavailable', message: 'A trial could not be stored.' });
        throw error;
      }
    }),
  );
  return settled.flatMap((result) => {
    if (result.status === 'rejected') throw result.reason;
    return result.value;
  });
}

async function runLocked(workspace: Workspace, given: Battle, options: RunOptions): Promise<Battle> {
  const { paths, store, now } = workspace;
  const { judge, budget, runner, report } = options;
  const lined = await lineUp(paths, given, judge);
  const commit = lined.checkout?.commit ?? null;
  const started: Battle = { ...given, status: 'stopped', stop: null, ranAt: now(), commit, report: null };
  saveBattle(store, started);

  const spentBefore = budget.spentUsd();
  const costUsd = (): number => Number((given.costUsd + budget.spentUsd() - spentBefore).toFixed(6));
  const trials = openTrials(workspace, budget, { since: given.reuseSince, runner });
  const onProgress = (scored: readonly ScoredTrial[]): void => {
    saveBattleProgress(store, { ...started, outcome: outcomeOf(started, scored, false), costUsd: costUsd() });
    report?.(`Trials: ${scored.length} of ${lined.entries.length} done, ${usd(costUsd())} spent`);
  };
  try {
    onProgress([]);
    const scored = await scoreAll(lined, trials, createGrader(store, tiedTo(trials, judge, lined)), onProgress);
    if (scored.every(({ score }) => score === null)) {
      const [why = 'No criterion applied to any of them.'] = scored.flatMap(({ errors }) => errors);
      trials.stop({ kind: 'unavailable', message: `No trial could be scored. ${why}` });
    }
    const stop = trials.stopped();
    const outcome = outcomeOf(started, scored, stop === null);
    const caveats = [...omissions(started, lined), ...outcome.caveats];
    const ended: Battle = { ...started, stop, outcome: { ...outcome, caveats }, costUsd: costUsd() };
    const done: Battle = { ...ended, status: 'done' };
    const battle = stop ? ended : { ...done, report: writeReport(workspace, done, lined, scored, judge.name) };
    saveBattleProgress(store, battle);
    return battle;
  } finally {
    await trials.close();
  }
}

/** Stores the battle and runs its remaining trials. Returns it done with its report, or stopped with the reason. */
export async function runBattle(workspace: Workspace, battle: Battle, options: RunOptions): Promise<Battle> {
  if (battle.status === 'done') return battle;
  // Two processes running one battle would each pay for its trials.
  const lockFile = path.join(workspace.paths.state, `battle-${battle.id}.lock`);
  const release = tryLock(lockFile);
  if (!release) {
    throw new UserError(`Battle ${battle.id} is being run by another process.`, 'Let it finish, or end that process.');
  }
  const result = await runLocked(workspace, battle, options).finally(release);
  // Any earlier, two processes that resume the battle could lock different files of the same name.
  if (result.status === 'done') fs.rmSync(lockFile, { force: true });
  return result;
}
