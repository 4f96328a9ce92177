import fs from 'node:fs';
import {
  type Battle,
  type BattleSettings,
  type BattleSummary,
  type BattleTasks,
  confirmedTasks,
  DEFAULT_REPEATS,
} from '../../../core/domain/battle.ts';
import type { Escalation } from '../../../core/domain/escalation.ts';
import type { Paths } from '../../../core/system/paths.ts';
import { listSkills } from '../../../engine/catalog/catalog.ts';
import { loadSuite } from '../../../engine/catalog/suite-file.ts';
import { loadBattle, saveBattle } from '../../../engine/store/battles.ts';
import { listEscalations, saveEscalation } from '../../../engine/store/declines.ts';
import type { Workspace } from '../../../engine/store/workspace.ts';
import { type BattleRequest, newBattle } from '../battles.ts';
import { contendersFor } from './contenders.ts';
import { draftsFile } from './drafts.ts';

export function hasBegun({ costUsd, outcome }: BattleSummary): boolean {
  return costUsd > 0 || outcome.standings.some(({ trials }) => trials > 0);
}

/** No trial has run, so its contenders and tasks can still change. */
export function isWaiting(battle: BattleSummary): boolean {
  const { status, stop } = battle;
  // One that is running has no `stop`.
  return (
    status === 'queued' || status === 'needs-tasks' || (status === 'stopped' && stop !== null && !hasBegun(battle))
  );
}

/**
 * It is the assertions that declined: ratings of style would water the gap down and need a judge for every trial.
 * With one task, the usual repeats are too few for any result to name a winner.
 */
export function settingsFor(tasks: BattleTasks): Partial<BattleSettings> {
  return {
    repeats: confirmedTasks(tasks).length === 1 ? 2 * DEFAULT_REPEATS : DEFAULT_REPEATS,
    weights: { truth: 1, completeness: 0, clarity: 0, uncertainty: 0 },
  };
}

/** The same battle with other contenders or tasks. Once someone has started it, it keeps the model and judge that they chose. */
export function remade(workspace: Workspace, battle: Battle, changes: BattleTasks & Partial<BattleRequest>): Battle {
  const { ranAt } = battle;
  const isSameSize = confirmedTasks(battle).length === confirmedTasks(changes).length;
  const usual = settingsFor(changes);
  const settings = ranAt === null ? usual : { ...battle.settings, ...(!isSameSize && { repeats: usual.repeats }) };
  const made = newBattle(workspace, { ...battle, ...changes, commit: null, settings });
  return {
    ...made,
    id: battle.id,
    ranAt,
    createdAt: battle.createdAt,
    reuseSince: Math.max(made.reuseSince, battle.reuseSince),
  };
}

/** The suite's tasks when one of them is confirmed, and else the drafts. The suite's assertions apply to both. */
export function tasksFor(paths: Paths, place: Pick<Escalation, 'skill' | 'project' | 'suiteFile'>): BattleTasks {
  const suite = loadSuite(place.suiteFile);
  const file = draftsFile(paths, place);
  if (confirmedTasks(suite).length > 0 || !fs.existsSync(file)) {
    return { assertions: suite.assertions, tasks: suite.tasks, suiteFile: place.suiteFile };
  }
  const drafts = loadSuite(file);
  const written = [...drafts.assertions, ...drafts.tasks.flatMap(({ assertions }) => assertions)];
  const shared = suite.assertions.filter(({ id }) => !written.some((own) => own.id === id));
  // Unconfirmed requests stay in their file alone, so that forgetting a run leaves no copy in a battle.
  return { assertions: [...shared, ...drafts.assertions], tasks: confirmedTasks(drafts), suiteFile: file };
}

/** Gives a decline's battle that has not begun the skills' present texts and the tasks that are confirmed by now. */
export async function readyBattle(workspace: Workspace, battle: Battle): Promise<Battle> {
  const { store, paths } = workspace;
  const { id, origin, project } = battle;
  if (origin.kind !== 'decline' || !isWaiting(battle)) return battle;
  const copy = origin.copy ?? '';
  const { skills } = await listSkills(workspace, [project ?? paths.cwd, ...(copy ? [copy] : [])]);
  return store.write(() => {
    const stored = loadBattle(store, id) ?? battle;
    const escalation = listEscalations(store, origin.skill, copy).find((each) => each.battle === id);
    if (!escalation || !isWaiting(stored)) return stored;
    const skill = skills.find(
      ({ name, scope, owner }) => name === origin.skill && (scope === 'project' ? owner : '') === copy,
    );
    const contenders = skill ? contendersFor(store, skill, skills, escalation) : stored.contenders;
    const revision = skill?.revision ?? escalation.revision;
    const tasks = tasksFor(paths, escalation);
    const ready = remade(workspace, stored, { ...tasks, contenders, origin: { ...origin, revision } });
    saveBattle(store, ready);
    saveEscalation(store, { ...escalation, revision, contenders: ready.contenders.map(({ name }) => name) });
    return ready;
  });
}
