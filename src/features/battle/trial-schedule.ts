import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../../core/base/user-error.ts';
import { type Battle, confirmedTasks } from '../../core/domain/battle.ts';
import type { Task } from '../../core/domain/suite.ts';
import type { Checkout, TrialSpec } from '../../core/domain/trial.ts';
import { buildTrialCriteria, listCriteriaQuestions, type TrialCriteria } from '../../core/domain/trial-score.ts';
import { isWithin, type Paths } from '../../core/system/paths.ts';
import { tryRealPath } from '../../core/system/real-folders.ts';
import type { Model } from '../../engine/llm/model.ts';
import { filterCommitted, findCheckout } from '../../engine/trials/checkout.ts';

const MANIFESTS = ['package.json', 'pyproject.toml', 'Cargo.toml', 'go.mod'];
/** These are hidden from every trial anyway. */
const ALWAYS_HIDDEN = /(^|\/)(\.claude\/(skills|commands)|\.skill-picker)\//;

/** Every trial that a battle needs, in running order. */
export interface TrialSchedule {
  /** For tasks with no commit of their own. */
  readonly checkout: Checkout | null;
  readonly judged: boolean;
  /** The confirmed tasks that have at least one criterion to grade. */
  readonly tasks: readonly Task[];
  readonly entries: readonly { readonly spec: TrialSpec; readonly criteria: TrialCriteria }[];
}

/** Hides a skill's whole folder, unless the trial needs it: it contains the start folder, or is a package. */
export function listPathsToHide(file: string, start: string): string[] {
  const folder = path.dirname(file);
  if (!/^skill\.md$/i.test(path.basename(file))) return [file];
  const holdsWork = isWithin(folder, start) || MANIFESTS.some((name) => fs.existsSync(path.join(folder, name)));
  return holdsWork ? [file, path.join(folder, 'assertions.yaml')] : [folder];
}

/**
 * The committed files of the suite and the contenders. The list is part of a trial's cache key, so listing more would
 * make every trial run again when a contender is added.
 */
function listHiddenFiles(paths: Paths, checkout: Checkout, battle: Battle): Promise<string[]> {
  const { suiteFile, copiedFrom, contenders } = battle;
  const { root, prefix } = checkout;
  const places = [suiteFile, copiedFrom, ...contenders.map(({ file }) => file)]
    .flatMap((file) => (file ? listPathsToHide(tryRealPath(file) ?? file, path.resolve(root, prefix)) : []))
    .filter((place) => isWithin(root, place))
    .map((place) => path.relative(root, place).replaceAll(path.sep, '/'))
    .filter((place) => !ALWAYS_HIDDEN.test(place));
  return filterCommitted(paths, checkout, [...new Set(places)].sort());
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
