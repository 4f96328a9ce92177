import path from 'node:path';
import { pluralize } from '../../core/base/strings.ts';
import { UserError } from '../../core/base/user-error.ts';
import { readValidText } from '../../core/system/read-text.ts';
import { writePrivateFile } from '../../core/system/write-file.ts';
import { MAX_YAML_BYTES } from '../../core/system/yaml-file.ts';
import { displayPath } from '../../core/text/terminal.ts';
import { describeSuiteSchema } from '../../engine/catalog/schema-files.ts';
import { parseSuite } from '../../engine/catalog/suite-file.ts';
import type { Budget } from '../../engine/llm/budget.ts';
import type { Model } from '../../engine/llm/model.ts';
import { editTaskFile, loadTaskFile, type WrittenTask } from '../../features/battle/task-file.ts';
import {
  buildTaskDraftRequest,
  MAX_PICK_TASKS,
  MIN_PICK_TASKS,
  newTaskId,
  parseDraftedTasks,
} from '../../features/pick/draft-tasks.ts';
import type { PickProgress } from '../../features/pick/pick.ts';
import { renderPickStep } from '../../features/pick/view/pick.ts';
import { paths, stderrTerminal } from '../environment.ts';
import type { PickFlags } from '../flags/pick.ts';
import { announceSpending } from '../steps/confirm-spending.ts';
import { canAsk } from '../terminal/ask.ts';
import { note, warn } from '../terminal/output.ts';
import { withProgress } from '../terminal/progress.ts';
import { askUntilValid, noTerminalError, say } from './questions.ts';

const DEFAULT_TASK_COUNT = 3;
export const OWN_TASKS_HINT = '--task "<prompt>" and --truth "<number>=<fact>" for each, or --tasks <suite>';

export interface TaskContext {
  readonly flags: PickFlags;
  readonly progress: PickProgress;
  readonly judge: Model;
  readonly budget: Budget;
}

function addTasks({ problem, tasksFile }: PickProgress, put: readonly WrittenTask[]): void {
  const heading = [
    `Tasks and ground truth for: ${problem.text}`,
    'Only a task with "confirmed: true" runs. To let it run shell commands, add: commands: [npm test]',
  ];
  if (put.length > 0) editTaskFile(tasksFile, { heading: [describeSuiteSchema(paths, tasksFile), ...heading], put });
}

const readTaskIds = (file: string): string[] => loadTaskFile(file).map(({ id }) => id);

export function addOwnTask(progress: PickProgress, prompt: string): string {
  const known = loadTaskFile(progress.tasksFile).find((task) => task.prompt === prompt);
  if (known) return known.id;
  const id = newTaskId(prompt, readTaskIds(progress.tasksFile));
  addTasks(progress, [{ id, prompt, truth: [], confirmed: false }]);
  return id;
}

/** Pick edits a copy, so that the user's own file is never changed. */
function copySuite(file: string, { tasksFile }: PickProgress): void {
  const text = readValidText(file, MAX_YAML_BYTES);
  if (text === null)
    throw new UserError(`There is no suite at ${file}.`, 'Check the path after --tasks or --assertions.');
  parseSuite(file, text);
  if (loadTaskFile(tasksFile).length === 0) {
    writePrivateFile(tasksFile, text);
    // Input files are named from the suite's folder, and the copy lies in another.
    const fromCopy = (input: string): string => path.relative(path.dirname(tasksFile), input);
    const put = loadTaskFile(file).flatMap(({ id, files }) => (files ? { id, files: files.map(fromCopy) } : []));
    if (put.length > 0) editTaskFile(tasksFile, { put });
  } else if (file !== tasksFile) warn(`This pick has its tasks already, so ${file} is not copied again.`);
}

async function askHowManyToDraft({ flags, progress, judge, budget }: TaskContext): Promise<number> {
  const given = flags.draft ?? (flags.yes ? DEFAULT_TASK_COUNT : undefined);
  const request = await buildTaskDraftRequest(paths, progress.problem, given ?? MAX_PICK_TASKS);
  say("A model can draft the tasks from your problem and this project's README, file names and commit subjects.");
  await announceSpending(judge, budget, { calls: 1, usd: judge.estimate(request) });
  if (flags.dryRun)
    throw new UserError('--dry-run spends nothing, so no task is drafted.', `Leave it out, or give ${OWN_TASKS_HINT}.`);
  if (given !== undefined) return given;
  const range = `${MIN_PICK_TASKS} to ${MAX_PICK_TASKS}`;
  if (!canAsk()) throw noTerminalError('whether to draft tasks', `--draft <${range}>, or ${OWN_TASKS_HINT}`);
  const isCount = (count: number): boolean =>
    count === 0 || (Number.isInteger(count) && count >= MIN_PICK_TASKS && count <= MAX_PICK_TASKS);
  return askUntilValid(
    `How many should it draft (${range}, or 0 to type your own)? [${DEFAULT_TASK_COUNT}]`,
    (answer) => [Number(answer || DEFAULT_TASK_COUNT)].find(isCount) ?? null,
    `Give 0, or a number from ${range}.`,
  );
}

async function draftWithModel(context: TaskContext): Promise<string[]> {
  const { progress, judge } = context;
  if ((await judge.payer()) === null) {
    say(`No model can draft tasks, so they are yours to write. ${judge.stopped()?.message ?? ''}`);
    return [];
  }
  const count = await askHowManyToDraft(context);
  if (count === 0) return [];
  const request = await buildTaskDraftRequest(paths, progress.problem, count);
  const answer = await withProgress((report) => {
    report(`Drafting ${pluralize(count, 'task')}`);
    return judge.ask(request);
  });
  const drafts = answer.ok ? parseDraftedTasks(answer.value, count, readTaskIds(progress.tasksFile)) : [];
  addTasks(progress, drafts);
  const why = answer.ok ? "The model's answer had no task with a prompt and facts." : answer.failure.message;
  if (drafts.length === 0) warn(`No task was drafted. ${why}`);
  else say(`Drafted ${pluralize(drafts.length, 'task')}, saved in ${displayPath(stderrTerminal, progress.tasksFile)}`);
  return drafts.map(({ id }) => id);
}

/** Fills the tasks file from the flags or the model. Returns the ids of the new drafts, which nobody has read yet. */
export async function gatherTasks(context: TaskContext): Promise<string[]> {
  const { flags, progress } = context;
  const { tasksFile } = progress;
  note(renderPickStep(stderrTerminal, 'Tasks'));
  if (flags.suite !== undefined) copySuite(flags.suite, progress);
  const had = loadTaskFile(tasksFile).length;
  const own = (flags.task ?? []).map((prompt) => prompt.trim());
  if (own.includes('')) throw new UserError('--task is empty.', 'Write what you would ask Claude Code.');
  for (const prompt of own) addOwnTask(progress, prompt);
  // With --resume the same command line must not pay for drafts again.
  if (had === 0 && (own.length === 0 || flags.draft !== undefined)) return draftWithModel(context);
  say(`${pluralize(loadTaskFile(tasksFile).length, 'task')} in ${displayPath(stderrTerminal, tasksFile)}`);
  return [];
}
