import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type Battle, type BattleSettings, type BattleTasks, confirmedTasks } from '../../core/domain/battle.ts';
import { BASELINE, type Contender } from '../../core/domain/trial.ts';
import type { Paths } from '../../core/system/paths.ts';
import { resolveContenders } from '../../engine/catalog/contenders.ts';
import { findSuite } from '../../engine/catalog/find-suite.ts';
import { loadSuite } from '../../engine/catalog/suite-file.ts';
import { listBattles, loadBattle } from '../../engine/store/battles.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { findCheckout } from '../../engine/trials/checkout.ts';
import { newBattle, requireBattle, withTasks } from './battles.ts';

export interface Choices {
  readonly tasksFile?: string;
  readonly settings: Partial<BattleSettings>;
}

function tasksIn(suiteFile: string): BattleTasks {
  const { assertions, tasks } = loadSuite(suiteFile);
  return { assertions, tasks, suiteFile };
}

function ownTasks(paths: Paths, contenders: readonly Contender[]): BattleTasks {
  let drafts: BattleTasks | undefined;
  for (const { name, installedAs, file } of contenders) {
    const folder = file !== null && /^skill\.md$/i.test(path.basename(file)) ? path.dirname(file) : null;
    const { suite, file: suiteFile } = findSuite(paths, { name: installedAs ?? name, folder });
    if (confirmedTasks(suite).length > 0) return { ...suite, suiteFile };
    if (suite.tasks.length > 0) drafts ??= { ...suite, suiteFile };
  }
  return drafts ?? { assertions: [], tasks: [], suiteFile: null };
}

/** As they would read after being stored. */
function termsOf({ settings, tasks, assertions, contenders }: Battle): unknown {
  return JSON.parse(JSON.stringify([settings, tasks, assertions, contenders]));
}

/** People repeat a command that stopped, and mean the same battle. After a new commit it is another. */
export async function stoppedTwin({ store, paths }: Workspace, wanted: Battle): Promise<Battle | undefined> {
  const twins = listBattles(store)
    .filter(({ status, origin, project }) => status === 'stopped' && origin.kind === 'by-hand' && project === paths.cwd)
    .filter(({ createdAt }) => createdAt > wanted.reuseSince)
    .flatMap(({ id }) => loadBattle(store, id) ?? [])
    .filter((stopped) => isDeepStrictEqual(termsOf(stopped), termsOf(wanted)));
  if (twins.length === 0) return undefined;
  const head = (await findCheckout(paths, paths.cwd))?.commit ?? null;
  return twins.find(({ commit }) => commit === head);
}

/** A battle in the current folder: the one that stopped on the same terms, or else a new one. Stores nothing. */
export async function battleOfSkills(
  workspace: Workspace,
  typed: readonly string[],
  { tasksFile, settings, baseline, fresh }: Choices & { readonly baseline: boolean; readonly fresh?: boolean },
): Promise<Battle> {
  const { paths } = workspace;
  const skills = await resolveContenders(workspace, typed);
  const tasks = tasksFile === undefined ? ownTasks(paths, skills) : tasksIn(tasksFile);
  const contenders = baseline ? [...skills, BASELINE] : skills;
  const wanted = newBattle(workspace, { ...tasks, contenders, project: paths.cwd, settings, fresh });
  return (await stoppedTwin(workspace, wanted)) ?? wanted;
}

/** A stored battle with what the person has changed, which opens it again if it was done. Stores nothing. */
export function battleToResume({ store }: Workspace, id: string, choices: Choices): Battle {
  const stored = requireBattle(store, id);
  const { status, suiteFile } = stored;
  if (status === 'withdrawn') return stored;
  const settings = { ...stored.settings, ...choices.settings };
  // Drafted tasks are confirmed by editing their file.
  const drafts = status === 'needs-tasks' && suiteFile !== null && fs.existsSync(suiteFile) ? suiteFile : undefined;
  const file = choices.tasksFile ?? drafts;
  const changed = withTasks({ ...stored, settings }, file === undefined ? stored : tasksIn(file));
  if (isDeepStrictEqual(termsOf(changed), termsOf(stored))) return stored;
  return { ...changed, report: null, outcome: { ...stored.outcome, winner: null } };
}
