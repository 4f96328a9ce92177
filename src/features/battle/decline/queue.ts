import fs from 'node:fs';
import { digest } from '../../../core/base/digest.ts';
import { describeUserError } from '../../../core/base/user-error.ts';
import { type Assessment, type AssessmentRecord, isFailingFromStart } from '../../../core/domain/assessment.ts';
import { type BattleTasks, confirmedTasks } from '../../../core/domain/battle.ts';
import type { DeclineBattle } from '../../../core/domain/decline-battle.ts';
import { type Escalation, failureSpan, findCoveringEscalation, hasRecovered } from '../../../core/domain/escalation.ts';
import type { Skill } from '../../../core/domain/skill.ts';
import type { Paths } from '../../../core/system/paths.ts';
import { loadSuite } from '../../../engine/catalog/suite-file.ts';
import { listBattles, loadBattle, saveBattle } from '../../../engine/store/battles.ts';
import { listEscalations, saveEscalation } from '../../../engine/store/escalations.ts';
import type { Store } from '../../../engine/store/store.ts';
import type { Workspace } from '../../../engine/store/workspace.ts';
import { type AssessmentTarget, listOwnAssessments } from '../../assess/target.ts';
import { createBattle } from '../battles.ts';
import type { WrittenTask } from '../task-file.ts';
import { chooseDeclineContenders } from './contenders.ts';
import { draftTasksFromFailures, draftTasksPath, findProjectWithMostFailures, saveDraftTasks } from './draft-tasks.ts';
import { declineBattleSettings, hasBattleBegun, isBattleWaiting, loadDeclineTasks, rebuildBattle } from './refresh.ts';

interface DecliningSkill {
  readonly skill: Skill;
  readonly installed: readonly Skill[];
  readonly assessment: Assessment;
}

/** A fingerprint of everything that a waiting battle is built from. */
function fingerprintInputs(paths: Paths, assessment: Assessment, project: string | null): string {
  const { skill, suite, installedRevision, lastHealthyRevision } = assessment;
  const files = [suite.file, draftTasksPath(paths, { skill, project })].map((file) => {
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    return `${file} ${stats?.size} ${stats?.mtimeMs}`;
  });
  return digest(`${installedRevision} ${lastHealthyRevision} ${failureSpan(assessment).until}`, ...files);
}

/** Closes the skill's open escalation and withdraws its battle, unless that battle is done. */
function closeEscalation(
  store: Store,
  { skill, copy }: Pick<AssessmentRecord, 'skill' | 'copy'>,
  except?: string,
): void {
  const find = (): Escalation | undefined =>
    listEscalations(store, skill, copy).find(({ standing, battle }) => standing && battle !== except);
  if (!find()) return;
  store.write(() => {
    const escalation = find();
    if (!escalation) return;
    saveEscalation(store, { ...escalation, standing: false });
    const battle = loadBattle(store, escalation.battle);
    if (battle && battle.status !== 'done') saveBattle(store, { ...battle, status: 'withdrawn' });
  });
}

function describeDecline(assessment: Assessment): string {
  const { skill, alarm, health, passRate } = assessment;
  const confirmed = isFailingFromStart(assessment) ? 'is failing from the start' : 'has a confirmed decline';
  const decline = alarm === 'confirmed' ? confirmed : `was assessed as ${health} (${passRate}%)`;
  return `${skill} ${decline}. Is its current text worse than the other contenders?`;
}

/** Queues a battle for the decline, or updates the existing one. Returns why its tasks cannot be read, or null. */
function queueBattle(
  workspace: Workspace,
  declining: DecliningSkill,
  place: string | null,
  drafts: readonly WrittenTask[],
): string | null {
  const { store, paths } = workspace;
  const { skill, installed, assessment } = declining;
  const { copy, lastHealthyRevision: lastHealthy, suite } = assessment;
  const earlier = findCoveringEscalation(listEscalations(store, skill.name, copy), assessment);
  const project = earlier ? earlier.project : place;
  const stored = earlier && loadBattle(store, earlier.battle);
  const { from, until } = failureSpan(assessment);
  const failedUntil = Math.max(until, earlier?.failedUntil ?? 0);
  closeEscalation(store, assessment, earlier?.battle);

  if (earlier && stored && !isBattleWaiting(stored) && (stored.status !== 'withdrawn' || hasBattleBegun(stored))) {
    if (stored.status === 'withdrawn') saveBattle(store, { ...stored, status: 'stopped' });
    const mark = fingerprintInputs(paths, assessment, project);
    saveEscalation(store, { ...earlier, failedUntil, standing: true, mark });
    return null;
  }
  const source = { skill: skill.name, project, suiteFile: suite.file };
  let tasks: BattleTasks = { assertions: [], tasks: [], suiteFile: draftTasksPath(paths, source) };
  let obstacle: string | null = null;
  try {
    if (project === place && drafts.length > 0) saveDraftTasks(paths, source, drafts);
    tasks = loadDeclineTasks(paths, source);
  } catch (error) {
    obstacle = describeUserError(error);
  }
  const revision = assessment.installedRevision ?? skill.revision;
  const fields = {
    ...tasks,
    project,
    contenders: chooseDeclineContenders(store, skill, installed, { lastHealthy, project }),
    origin: { kind: 'decline', skill: skill.name, revision, copy } as const,
    settings: declineBattleSettings(tasks),
    problem: describeDecline(assessment),
  };
  const battle = stored ? rebuildBattle(workspace, stored, fields) : createBattle(workspace, fields);
  // Trials from before the decline would hide whatever has changed since.
  saveBattle(store, { ...battle, reuseSince: Math.max(battle.reuseSince, from) });
  saveEscalation(store, {
    ...{ ...source, battle: battle.id, copy, revision, lastHealthy, failedUntil, standing: true },
    contenders: battle.contenders.map(({ name }) => name),
    mark: obstacle === null ? fingerprintInputs(paths, assessment, project) : '',
  });
  return obstacle;
}

/** The battle for a skill's current decline. Writes nothing. */
export function findDeclineBattle({ store, paths }: Workspace, assessment: AssessmentRecord): DeclineBattle | null {
  const { skill, copy, alarm } = assessment;
  const escalation = listEscalations(store, skill, copy).find(({ standing }) => standing);
  const battle = escalation && listBattles(store, skill).find(({ id }) => id === escalation.battle);
  if (!battle) return null;
  const { id, status, stop, outcome, report } = battle;
  const drafts = draftTasksPath(paths, escalation);
  return {
    ...{ id, status, cause: alarm === 'confirmed' ? 'confirmed' : 'degraded', contenders: escalation.contenders },
    tasksFile: status === 'needs-tasks' && fs.existsSync(drafts) ? drafts : null,
    obstacle: status === 'stopped' ? (stop?.message ?? null) : null,
    winner: outcome.winner,
    beatCurrent: outcome.beatCurrent,
    report,
  };
}

/**
 * Call it after an assessment. It queues one battle for a decline, updates it until it runs, and withdraws it when the
 * skill recovers or is no longer in use. It calls no model, and is safe to call from several processes at once.
 */
export async function updateDeclineBattle(
  workspace: Workspace,
  target: AssessmentTarget,
  assessment: Assessment,
): Promise<DeclineBattle | null> {
  const { store, paths } = workspace;
  const { skill } = target;
  const { installed } = target.index;
  // A battle that was queued before a rename or a move can no longer find the skill.
  for (const former of listOwnAssessments(store, target)) {
    const hasMoved = former.copy !== assessment.copy && former.copy !== '' && !fs.existsSync(former.copy);
    if (hasMoved || former.skill !== assessment.skill) closeEscalation(store, former);
  }
  if (skill === null || skill.off || hasRecovered(assessment)) {
    closeEscalation(store, assessment);
    return null;
  }
  if (assessment.alarm === 'none') return findDeclineBattle(workspace, assessment);
  const earlier = findCoveringEscalation(listEscalations(store, skill.name, assessment.copy), assessment);
  if (earlier?.standing && earlier.mark === fingerprintInputs(paths, assessment, earlier.project)) {
    return findDeclineBattle(workspace, assessment);
  }
  const project = earlier ? earlier.project : findProjectWithMostFailures(workspace, assessment);
  // Drafts that a person has removed from the file must not come back.
  const isDrafted = earlier && fs.existsSync(draftTasksPath(paths, earlier));
  const drafts =
    isDrafted || confirmedTasks(loadSuite(assessment.suite.file)).length > 0
      ? []
      : await draftTasksFromFailures(workspace, skill, assessment, project);
  // What was read above may be out of date by now, so the choice is made again under the lock.
  const obstacle = store.write(() => queueBattle(workspace, { skill, installed, assessment }, project, drafts));
  const battle = findDeclineBattle(workspace, assessment);
  return battle && obstacle ? { ...battle, obstacle } : battle;
}
