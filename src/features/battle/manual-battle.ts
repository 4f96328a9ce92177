import fs from 'node:fs';
import { type Battle, type BattleSettings, type BattleTasks, confirmedTasks } from '../../core/domain/battle.ts';
import { BASELINE, type Contender } from '../../core/domain/trial.ts';
import type { Paths } from '../../core/system/paths.ts';
import { resolveContenders } from '../../engine/catalog/contenders.ts';
import { loadSuite } from '../../engine/catalog/suite-file.ts';
import { listBattles, loadBattle } from '../../engine/store/battles.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { findCheckout } from '../../engine/trials/checkout.ts';
import { type BattleRequest, createBattle, isSameBattle, requireBattle, withTasks } from './battles.ts';
import { findSuiteWithSavedTasks, toSkillPlace } from './saved-tasks.ts';
import { loadTaskFile } from './task-file.ts';

export interface ManualBattleOptions {
  readonly tasksFile?: string;
  readonly settings: Partial<BattleSettings>;
}

export function loadBattleTasks(suiteFile: string): BattleTasks {
  const { assertions, tasks } = loadSuite(suiteFile);
  return { assertions, tasks, suiteFile };
}

export function findContenderTasks(paths: Paths, contenders: readonly Contender[]): BattleTasks {
  let drafts: BattleTasks | undefined;
  for (const contender of contenders) {
    const { suite, file: suiteFile } = findSuiteWithSavedTasks(paths, toSkillPlace(contender));
    if (confirmedTasks(suite).length > 0) return { ...suite, suiteFile };
    if (suite.tasks.length > 0) drafts ??= { ...suite, suiteFile };
  }
  return drafts ?? { assertions: [], tasks: [], suiteFile: null };
}

/** A repeated command continues its stopped battle, if that is at the same commit. Stores nothing. */
export async function findOrCreateBattle(
  workspace: Workspace,
  request: Omit<BattleRequest, 'project'>,
): Promise<Battle> {
  const { store, paths } = workspace;
  const wanted = createBattle(workspace, { ...request, project: paths.cwd });
  const matching = listBattles(store)
    .filter(({ status, origin, project }) => status === 'stopped' && origin.kind === 'by-hand' && project === paths.cwd)
    .filter(({ createdAt }) => createdAt > wanted.reuseSince)
    .flatMap(({ id }) => loadBattle(store, id) ?? [])
    .filter((stopped) => isSameBattle(stopped, wanted));
  if (matching.length === 0) return wanted;
  const head = (await findCheckout(paths, paths.cwd))?.commit ?? null;
  const found = matching.find(({ commit }) => commit === head);
  return found ? { ...found, settings: wanted.settings } : wanted;
}

export async function prepareManualBattle(
  workspace: Workspace,
  typed: readonly string[],
  options: ManualBattleOptions & { readonly baseline: boolean; readonly fresh?: boolean },
): Promise<Battle> {
  const { tasksFile, settings, baseline, fresh } = options;
  const skills = await resolveContenders(workspace, typed);
  const tasks = tasksFile === undefined ? findContenderTasks(workspace.paths, skills) : loadBattleTasks(tasksFile);
  const contenders = baseline ? [...skills, BASELINE] : skills;
  return findOrCreateBattle(workspace, { ...tasks, contenders, settings, fresh });
}

/** A battle that stopped over a task is resumed with what its file says of those tasks by now. */
function rereadFaultyTasks(battle: Battle): BattleTasks {
  const { stop, suiteFile } = battle;
  const written = stop?.kind === 'task' && suiteFile !== null ? loadTaskFile(suiteFile) : [];
  return { ...battle, tasks: battle.tasks.map((task) => written.find(({ id }) => id === task.id) ?? task) };
}

/** Loads a battle and applies the user's changes, which reopen it if it was done. Stores nothing. */
export function prepareResumedBattle({ store }: Workspace, id: string, options: ManualBattleOptions): Battle {
  const stored = requireBattle(store, id);
  const { status, suiteFile } = stored;
  if (status === 'withdrawn') return stored;
  const settings = { ...stored.settings, ...options.settings };
  // Drafted tasks are confirmed by editing their file.
  const drafts = status === 'needs-tasks' && suiteFile !== null && fs.existsSync(suiteFile) ? suiteFile : undefined;
  const file = options.tasksFile ?? drafts;
  const changed = withTasks(
    { ...stored, settings },
    file === undefined ? rereadFaultyTasks(stored) : loadBattleTasks(file),
  );
  const wantsTheRest = stored.outcome.stoppedEarly !== undefined && !settings.stopEarly;
  if (isSameBattle(changed, stored) && !wantsTheRest) return { ...stored, settings };
  return { ...changed, report: null, outcome: { ...stored.outcome, winner: null } };
}
