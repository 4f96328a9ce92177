import { pluralize } from '../../core/base/strings.ts';
import { UserError } from '../../core/base/user-error.ts';
import type { Task } from '../../core/domain/suite.ts';
import { displayPath } from '../../core/text/terminal.ts';
import { loadSuite } from '../../engine/catalog/suite-file.ts';
import { editTaskFile, loadTaskFile, type WrittenTask } from '../../features/battle/task-file.ts';
import { addMustSayChecks, MAX_PICK_TASKS, MIN_PICK_TASKS } from '../../features/pick/draft-tasks.ts';
import { renderPickStep, renderPickTask } from '../../features/pick/view/pick.ts';
import { stderrTerminal } from '../environment.ts';
import type { PickFlags, TaskFlagValue } from '../flags/pick.ts';
import { canAsk } from '../terminal/ask.ts';
import { note, warn } from '../terminal/output.ts';
import { askOneOf, askRequiredText, askText, continueOnError, noTerminalError, say } from './questions.ts';
import { offerResearch } from './research.ts';
import { addOwnTask, OWN_TASKS_HINT, type TaskContext } from './tasks.ts';

/** Applies what the flags say about single tasks. No flag can confirm an `unread` task, which the model has only just drafted. */
function applyTaskFlags(file: string, flags: PickFlags, unread: readonly string[]): void {
  const tasks = loadTaskFile(file);
  const idOf = (named: string): string => {
    const task = tasks.find(({ id }) => id === named) ?? tasks[Number(named) - 1];
    if (task) return task.id;
    const known = tasks.map(({ id }, index) => `${index + 1} ${id}`).join(', ');
    throw new UserError(`There is no task "${named}".`, known ? `The tasks are: ${known}.` : 'Add it with --task.');
  };
  const confirmed = flags.confirm?.includes('all') ? tasks.map(({ id }) => id) : (flags.confirm ?? []).map(idOf);
  const drop = (flags.drop ?? []).map(idOf);
  const put = tasks.flatMap((task): WrittenTask | [] => {
    const { id } = task;
    const own = (given: readonly TaskFlagValue[] = []): string[] =>
      given.flatMap((each) => (idOf(each.task) === id ? each.text : []));
    const [truth, mustSay, prompt] = [own(flags.truth), own(flags.mustSay), own(flags.prompt).at(-1)];
    // --must-say confirms only a task with no facts, so that it cannot confirm drafted facts by accident.
    const confirms = confirmed.includes(id) || truth.length > 0 || (mustSay.length > 0 && task.truth.length === 0);
    if (confirms && unread.includes(id)) warn(`${id} was drafted just now, so no flag of this run confirms it.`);
    if (drop.includes(id) || unread.includes(id) || !(confirms || prompt || mustSay.length > 0)) return [];
    return {
      id,
      confirmed: confirms || (task.confirmed && (prompt ?? task.prompt) === task.prompt),
      ...(prompt && { prompt }),
      ...(truth.length > 0 && { truth }),
      ...(mustSay.length > 0 && { assertions: addMustSayChecks(task, mustSay) }),
    };
  });
  if (put.length + drop.length > 0) editTaskFile(file, { put, drop });
}

async function correctTruth(file: string, { id, truth }: Task): Promise<void> {
  const facts: string[] = [];
  const save = (rest: readonly string[]): void => editTaskFile(file, { put: [{ id, truth: [...facts, ...rest] }] });
  if (truth.length > 0) say('For each fact: Enter keeps it, "-" removes it, and anything else replaces it.');
  for (const [index, fact] of truth.entries()) {
    const answer = await askText(`  ${index + 1}. ${fact} >`);
    if (answer !== '-') facts.push(answer || fact);
    save(truth.slice(index + 1));
  }
  for (;;) {
    const article = facts.length > 0 ? 'Another' : 'A';
    const fact = await askText(`${article} fact that a right answer contains (Enter when done):`);
    if (fact === '') return;
    facts.push(fact);
    save([]);
  }
}

async function editByHand(file: string): Promise<void> {
  for (let isReadable = false; !isReadable; ) {
    await askText(`Edit ${displayPath(stderrTerminal, file)} in another window, save it, and press Enter.`);
    await continueOnError(async () => {
      loadTaskFile(file);
      isReadable = true;
    });
  }
}

async function reviewTask(file: string, task: Task, tasks: readonly Task[]): Promise<void> {
  const { id } = task;
  note(renderPickTask(stderrTerminal, task, tasks));
  const answer = await askOneOf('Is this right?', ['yes', 'correct facts', 'reword', 'edit the file', 'drop']);
  if (answer === 'yes') editTaskFile(file, { put: [{ id, confirmed: true }] });
  else if (answer === 'drop') editTaskFile(file, { drop: [id] });
  else if (answer === 'correct facts') await correctTruth(file, task);
  else if (answer === 'edit the file') await editByHand(file);
  else editTaskFile(file, { put: [{ id, prompt: (await askText('New prompt (Enter keeps it):')) || task.prompt }] });
}

/** With no judge the facts go ungraded, and only checks give a score. */
async function requireChecks(file: string): Promise<void> {
  const { assertions, tasks } = loadSuite(file);
  const bare = tasks.filter((task) => [...assertions, ...task.assertions].every(({ check }) => check === null));
  if (bare.length === 0) return;
  const ids = bare.map(({ id }) => id).join(', ');
  if (!canAsk()) throw noTerminalError(`how to grade ${ids} with no judge`, '--must-say "<task>=<text>" for each');
  say('\nWith no judge the facts cannot be graded, so each task needs a text to look for.');
  for (const task of bare) {
    const question = `Text that a right answer to ${task.id} contains:`;
    const text = await askRequiredText(question, 'A number or a name works best.');
    editTaskFile(file, { put: [{ id: task.id, assertions: addMustSayChecks(task, [text]) }] });
  }
}

/** Ends when there are enough tasks and the person has confirmed each. Every answer is written to the file at once. */
export async function confirmGroundTruth(context: TaskContext, unread: readonly string[]): Promise<void> {
  const { flags, progress, judge } = context;
  const file = progress.tasksFile;
  note(renderPickStep(stderrTerminal, 'Ground truth'));
  applyTaskFlags(file, flags, unread);
  const researched = await offerResearch(context, loadTaskFile(file));
  let offersMore = progress.step === 'tasks' && flags.task === undefined && flags.suite === undefined;
  if (unread.length + researched.length > 0)
    say('The model that wrote these facts may be wrong, and will grade by them. Check each one.');
  for (;;) {
    const tasks = loadTaskFile(file);
    const open = tasks.filter(({ confirmed }) => !confirmed);
    const isShort = tasks.length < MIN_PICK_TASKS;
    if (!canAsk()) {
      for (const task of open) note(renderPickTask(stderrTerminal, task, tasks));
      if (open.length > 0) {
        const ways = '--confirm <tasks>, --truth "<task>=<fact>" or --drop <tasks> (--yes confirms nothing)';
        throw noTerminalError(`whether the ground truth of ${pluralize(open.length, 'task')} is right`, ways);
      }
      if (isShort) throw noTerminalError(`for tasks, of which ${MIN_PICK_TASKS} are needed`, OWN_TASKS_HINT);
      break;
    }
    if (open[0]) {
      await reviewTask(file, open[0], tasks);
      continue;
    }
    if (!isShort && !(offersMore && tasks.length < MAX_PICK_TASKS)) break;
    const text = isShort
      ? `Task ${tasks.length + 1} (at least ${MIN_PICK_TASKS}): what would you ask Claude Code?`
      : 'A task of your own, or Enter to go on:';
    const prompt = await askText(`\n${text}`);
    if (prompt === '') offersMore &&= isShort;
    else {
      const id = addOwnTask(progress, prompt);
      const added = loadTaskFile(file).find((task) => task.id === id) as Task;
      if ((await offerResearch(context, [added])).length === 0) await correctTruth(file, added);
    }
  }
  if ((await judge.payer()) === null) await requireChecks(file);
  say(`${pluralize(loadTaskFile(file).length, 'task')} confirmed, in ${displayPath(stderrTerminal, file)}`);
}
