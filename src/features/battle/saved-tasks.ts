import fs from 'node:fs';
import path from 'node:path';
import { type BattleTasks, confirmedTasks } from '../../core/domain/battle.ts';
import type { Skill } from '../../core/domain/skill.ts';
import {
  type Assertion,
  assertionFingerprint,
  type FoundSuite,
  type Suite,
  type Task,
} from '../../core/domain/suite.ts';
import type { Contender } from '../../core/domain/trial.ts';
import type { Paths } from '../../core/system/paths.ts';
import { findSuite } from '../../engine/catalog/find-suite.ts';
import { taskToYaml } from '../../engine/catalog/format-suite.ts';
import { SKILL_FILE } from '../../engine/catalog/reference-files.ts';
import { describeSuiteSchema } from '../../engine/catalog/schema-files.ts';
import { loadSuite } from '../../engine/catalog/suite-file.ts';
import { draftTasksPath } from './decline/draft-tasks.ts';
import { editTaskFile, loadTaskFile } from './task-file.ts';

// Tasks that are confirmed for a decline or in `pick` are saved in the state folder, in one file for each skill and
// project. They are not written to the skill's suite, which may be shared, and which also grades real runs.

type SkillPlace = Pick<Skill, 'name' | 'folder'>;

export function toSkillPlace({ name, installedAs, file }: Contender): SkillPlace {
  const folder = file !== null && SKILL_FILE.test(path.basename(file)) ? path.dirname(file) : null;
  return { name: installedAs ?? name, folder };
}

function isSameRequest(one: Task, other: Task): boolean {
  const request = ({ prompt, commit, followUps, files, setup }: Task): string =>
    JSON.stringify([prompt, commit, followUps, files, setup]);
  return request(one) === request(other);
}

function unusedId(id: string, taken: readonly { readonly id: string }[]): string {
  let unused = id;
  for (let number = 2; taken.some((other) => other.id === unused); number++) unused = `${id}-${number}`;
  return unused;
}

/** The task with the assertions that its file had for all tasks, less those that `shared` will add anyway. */
function moveTask(task: Task, from: readonly Assertion[], shared: readonly Assertion[]): Task {
  const known = shared.map(assertionFingerprint);
  const assertions: Assertion[] = [];
  for (const own of [...from, ...task.assertions]) {
    if (known.includes(assertionFingerprint(own))) continue;
    assertions.push({ ...own, id: unusedId(own.id, [...shared, ...assertions]) });
  }
  return { ...task, assertions };
}

/** Adds the confirmed tasks of these files that the suite lacks. */
export function addSavedTasks(suite: Suite, files: readonly string[]): Suite {
  const tasks = [...suite.tasks];
  for (const saved of files.filter((file) => fs.existsSync(file)).map(loadSuite)) {
    for (const task of confirmedTasks(saved)) {
      if (confirmedTasks({ tasks }).some((other) => isSameRequest(other, task))) continue;
      tasks.push({ ...moveTask(task, saved.assertions, suite.assertions), id: unusedId(task.id, tasks) });
    }
  }
  return { ...suite, tasks };
}

/** The files for the current folder, for those above it, and for tasks whose project is gone. */
function listSavedTaskFiles(paths: Paths, skill: string): string[] {
  const projects: string[] = [];
  for (let folder = paths.cwd; !projects.includes(folder); folder = path.dirname(folder)) projects.push(folder);
  return [...projects, null].map((project) => draftTasksPath(paths, { skill, project })).filter(fs.existsSync);
}

/** Like `findSuite`, with every task that was confirmed for the skill in this project. A `file` stands alone. */
export function findSuiteWithSavedTasks(paths: Paths, skill: SkillPlace, file?: string): FoundSuite {
  const found = findSuite(paths, skill, file);
  const files = file === undefined ? listSavedTaskFiles(paths, skill.name) : [];
  const [nearest] = files;
  if (nearest === undefined) return found;
  const suite = addSavedTasks(found.suite, files);
  if (found.suite.tasks.length > 0) return { ...found, suite };
  // With nothing confirmed, the drafts are returned so that the user is sent to their file.
  if (suite.tasks.length === 0)
    return { suite: { ...suite, tasks: loadTaskFile(nearest) }, origin: 'state', file: nearest };
  // Nearly every run meets the general assertions, so they would only dilute the tasks' own criteria.
  const hasOwnCriteria = suite.tasks.every(({ truth, assertions }) => truth.length + assertions.length > 0);
  const assertions = found.origin === 'general' && hasOwnCriteria ? [] : suite.assertions;
  return { suite: { ...suite, assertions }, origin: 'state', file: nearest };
}

/** Saves the confirmed tasks that the skill's suite lacks. Returns their file, or null if there was none to save. */
export function saveTasksForSkill(
  paths: Paths,
  skill: SkillPlace,
  project: string | null,
  from: BattleTasks,
): string | null {
  const { suite } = findSuite(paths, skill);
  const file = draftTasksPath(paths, { skill: skill.name, project });
  const saved = loadTaskFile(file);
  const put: Task[] = [];
  for (const task of confirmedTasks(from)) {
    if (confirmedTasks(suite).some((other) => isSameRequest(other, task))) continue;
    const id = saved.find((other) => isSameRequest(other, task))?.id ?? unusedId(task.id, [...saved, ...put]);
    put.push({ ...moveTask(task, from.assertions, suite.assertions), id });
  }
  if (put.length === 0) return null;
  const heading = [
    describeSuiteSchema(paths, file),
    `Tasks that test, battle and optimize run for ${skill.name}.`,
    `Project: ${project ?? 'none'}`,
  ];
  editTaskFile(file, { heading, put: put.map((task) => JSON.parse(JSON.stringify(taskToYaml(task)))) });
  return file;
}
