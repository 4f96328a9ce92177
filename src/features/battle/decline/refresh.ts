import fs from 'node:fs';
import { type Battle, type BattleTasks, confirmedTasks, DEFAULT_REPEATS } from '../../../core/domain/battle.ts';
import type { Escalation } from '../../../core/domain/escalation.ts';
import { findInstalledRevision } from '../../../core/domain/folder-version.ts';
import { HARD_CRITERIA_ONLY } from '../../../core/domain/trial-score.ts';
import type { Paths } from '../../../core/system/paths.ts';
import { listSkills } from '../../../engine/catalog/catalog.ts';
import { loadSuite } from '../../../engine/catalog/suite-file.ts';
import { listFolderVersions, recordFolderVersions } from '../../../engine/catalog/versions/record-versions.ts';
import { loadBattle, saveBattle } from '../../../engine/store/battles.ts';
import { listEscalations, saveEscalation } from '../../../engine/store/escalations.ts';
import type { Workspace } from '../../../engine/store/workspace.ts';
import { type BattleRequest, createBattle } from '../battles.ts';
import { addSavedTasks } from '../saved-tasks.ts';
import { chooseDeclineContenders } from './contenders.ts';
import { draftTasksPath } from './draft-tasks.ts';

export function hasBattleBegun({ costUsd, outcome }: Battle): boolean {
  return costUsd > 0 || outcome.standings.some(({ trials }) => trials > 0);
}

/** No trial has run, so its contenders and tasks can still change. */
export function isBattleWaiting(battle: Battle): boolean {
  // A running battle is stored as 'stopped' with no `stop`.
  if (battle.status === 'stopped') return battle.stop !== null && !hasBattleBegun(battle);
  return battle.status === 'queued' || battle.status === 'needs-tasks';
}

/**
 * Scores only assertions and facts: style ratings would dilute the gap and need a judge call for every trial. A single
 * task gets twice the repeats, since the default is too few to name a winner.
 */
export function declineBattleSettings(
  tasks: BattleTasks,
): Pick<Battle['settings'], 'repeats' | 'stopEarly' | 'weights'> {
  return {
    repeats: confirmedTasks(tasks).length === 1 ? 2 * DEFAULT_REPEATS : DEFAULT_REPEATS,
    stopEarly: true,
    weights: HARD_CRITERIA_ONLY,
  };
}

/** Rebuilds a battle with other contenders or tasks. Once started, it keeps the model and judge that were chosen. */
export function rebuildBattle(
  workspace: Workspace,
  battle: Battle,
  changes: BattleTasks & Partial<BattleRequest>,
): Battle {
  const { ranAt } = battle;
  const isSameSize = confirmedTasks(battle).length === confirmedTasks(changes).length;
  const usual = declineBattleSettings(changes);
  const settings = ranAt === null ? usual : { ...battle.settings, ...(!isSameSize && { repeats: usual.repeats }) };
  const made = createBattle(workspace, { ...battle, ...changes, commit: null, settings });
  const reuseSince = Math.max(made.reuseSince, battle.reuseSince);
  return { ...made, id: battle.id, ranAt, createdAt: battle.createdAt, reuseSince };
}

/** The suite's tasks and the confirmed drafts. The suite's assertions apply to both. */
export function loadDeclineTasks(
  paths: Paths,
  place: Pick<Escalation, 'skill' | 'project' | 'suiteFile'>,
): BattleTasks {
  const suite = loadSuite(place.suiteFile);
  const file = draftTasksPath(paths, place);
  if (confirmedTasks(suite).length > 0 || !fs.existsSync(file)) {
    return { assertions: suite.assertions, tasks: addSavedTasks(suite, [file]).tasks, suiteFile: place.suiteFile };
  }
  const drafts = loadSuite(file);
  const written = [...drafts.assertions, ...drafts.tasks.flatMap(({ assertions }) => assertions)];
  const shared = suite.assertions.filter(({ id }) => !written.some((own) => own.id === id));
  // Unconfirmed requests stay in their file alone, so that forgetting a run leaves no copy in a battle.
  return { assertions: [...shared, ...drafts.assertions], tasks: confirmedTasks(drafts), suiteFile: file };
}

/** Updates a decline's battle that has not begun with the skills' current texts and the confirmed tasks. */
export async function refreshDeclineBattle(workspace: Workspace, battle: Battle): Promise<Battle> {
  const { store, paths } = workspace;
  const { id, origin, project } = battle;
  if (origin.kind !== 'decline' || !isBattleWaiting(battle)) return battle;
  const copy = origin.copy ?? '';
  const { skills } = await listSkills(workspace, [project ?? paths.cwd, ...(copy ? [copy] : [])]);
  await recordFolderVersions(
    workspace,
    skills.filter(({ name }) => name === origin.skill),
  );
  return store.write(() => {
    const stored = loadBattle(store, id) ?? battle;
    const escalation = listEscalations(store, origin.skill, copy).find((each) => each.battle === id);
    if (!escalation || !isBattleWaiting(stored)) return stored;
    const skill = skills.find(
      ({ name, scope, owner }) => name === origin.skill && (scope === 'project' ? owner : '') === copy,
    );
    const contenders = skill ? chooseDeclineContenders(store, skill, skills, escalation) : stored.contenders;
    const revision = skill
      ? findInstalledRevision(listFolderVersions(store, { name: skill.name, skill }), skill)
      : escalation.revision;
    const tasks = loadDeclineTasks(paths, escalation);
    const ready = rebuildBattle(workspace, stored, { ...tasks, contenders, origin: { ...origin, revision } });
    saveBattle(store, ready);
    saveEscalation(store, { ...escalation, revision, contenders: ready.contenders.map(({ name }) => name) });
    return ready;
  });
}
