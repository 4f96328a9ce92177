import { UserError } from '../../core/base/user-error.ts';
import { type Battle, confirmedTasks } from '../../core/domain/battle.ts';
import type { Task } from '../../core/domain/suite.ts';
import type { Checkout, TrialSpec } from '../../core/domain/trial.ts';
import { buildTrialCriteria, listCriteriaQuestions, type TrialCriteria } from '../../core/domain/trial-score.ts';
import type { Paths } from '../../core/system/paths.ts';
import type { Model } from '../../engine/llm/model.ts';
import { findCheckout } from '../../engine/trials/checkout.ts';
import { listHiddenFiles } from './hidden-files.ts';

/** Every trial that a battle needs, in running order. */
export interface TrialSchedule {
  /** For tasks with no commit of their own. */
  readonly checkout: Checkout | null;
  readonly judged: boolean;
  /** The confirmed tasks that have at least one criterion to grade. */
  readonly tasks: readonly Task[];
  readonly entries: readonly { readonly spec: TrialSpec; readonly criteria: TrialCriteria }[];
}

export async function scheduleTrials(paths: Paths, battle: Battle, judge: Model): Promise<TrialSchedule> {
  const { contenders, assertions, project, settings } = battle;
  const { models, repeats, tools, timeoutMs, weights } = settings;
  if (battle.status === 'withdrawn') {
    throw new UserError(`Battle ${battle.id} was withdrawn.`, 'Start a new one with skill-health battle <skill>...');
  }
  if (confirmedTasks(battle).length === 0) {
    throw new UserError(`Battle ${battle.id} has no confirmed task.`, 'Read its tasks, and set "confirmed: true".');
  }
  const judged = judge.stopped()?.kind !== 'unavailable';
  const checkoutAt = async (commit: string | null): Promise<Checkout | null> => {
    const found = project === null ? null : await findCheckout(paths, project, commit);
    return found && { ...found, hidden: await listHiddenFiles(paths, found, battle) };
  };
  const checkout = await checkoutAt(battle.commit);
  const rounds: { task: Task; criteria: TrialCriteria; checkout: Checkout | null }[] = [];
  for (const task of confirmedTasks(battle)) {
    const criteria = buildTrialCriteria(task, assertions, weights, judged);
    if (listCriteriaQuestions(criteria).length === 0) continue;
    rounds.push({ task, criteria, checkout: task.commit === null ? checkout : await checkoutAt(task.commit) });
  }
  if (rounds.length === 0) {
    throw new UserError(
      `Nothing could score these trials, since no task has a check. ${judge.stopped()?.message ?? ''}`.trim(),
      'Use a judge, or give the tasks assertions with a "check".',
    );
  }
  // Interleave contenders, so that an early stop or model drift affects each equally.
  const entries = Array.from({ length: repeats }, (_, repeat) =>
    models.flatMap((model) =>
      rounds.flatMap(({ criteria, ...round }) =>
        contenders.map((contender) => ({
          spec: { ...round, contender, assertions, model, repeat, tools, timeoutMs },
          criteria,
        })),
      ),
    ),
  ).flat();
  return { checkout, judged, tasks: rounds.map(({ task }) => task), entries };
}
