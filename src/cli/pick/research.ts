import { pluralize } from '../../core/base/strings.ts';
import { UserError } from '../../core/base/user-error.ts';
import type { Task } from '../../core/domain/suite.ts';
import { sumBy } from '../../core/stats/sum.ts';
import { editTaskFile } from '../../features/battle/task-file.ts';
import { loadPickProgress, savePickProgress } from '../../features/pick/progress.ts';
import { buildResearchRequest, mergeResearchedFacts } from '../../features/pick/research.ts';
import { paths } from '../environment.ts';
import { announceSpending } from '../steps/confirm-spending.ts';
import { canAsk } from '../terminal/ask.ts';
import { warn } from '../terminal/output.ts';
import { withProgress } from '../terminal/progress.ts';
import { askYesNo, say } from './questions.ts';
import type { TaskContext } from './tasks.ts';

/** Read from the saved progress, so that a resumed pick does not pay for a task again. */
function listResearched(): readonly string[] {
  return loadPickProgress(paths)?.researched ?? [];
}

function markResearched({ progress }: TaskContext, { id }: Task): void {
  savePickProgress(paths, { ...progress, researched: [...listResearched(), id] });
}

/** Returns whether its facts changed. */
async function researchTask(context: TaskContext, task: Task): Promise<boolean> {
  const answer = await withProgress(async (report) => {
    report(`Researching ${task.id}`);
    return context.judge.ask(await buildResearchRequest(task));
  });
  if (!answer.ok) {
    warn(`${task.id} was not researched. ${answer.failure.message}`);
    return false;
  }
  const { truth, found, unsourced } = mergeResearchedFacts(task.truth, answer.value, answer.webResults ?? '');
  if (found > 0) editTaskFile(context.progress.tasksFile, { put: [{ id: task.id, truth }] });
  markResearched(context, task);
  const leftOut =
    unsourced > 0 ? ` Left out: ${pluralize(unsourced, 'fact')} citing no page that the research came across.` : '';
  say(`${task.id}: ${pluralize(found, 'fact')} found on the web.${leftOut}`);
  return found > 0;
}

/**
 * Looks up the facts of unconfirmed tasks, if the user allows it: --yes does not. Returns the ids of the tasks that got
 * new facts, which nobody has read yet.
 */
export async function offerResearch(context: TaskContext, tasks: readonly Task[]): Promise<string[]> {
  const { flags, judge, budget } = context;
  const done = listResearched();
  const open = tasks.filter(({ id, confirmed }) => !confirmed && !done.includes(id));
  const mayAsk = flags.research === undefined && canAsk() && !flags.yes && !flags.dryRun;
  if (open.length === 0 || !(flags.research || mayAsk)) return [];
  if (!judge.hasWeb || (await judge.payer()) === null) {
    if (!flags.research) return [];
    const why = judge.stopped()?.message ?? 'A judge command has no web tools.';
    throw new UserError(
      '--research needs Claude as the judge.',
      `${why} Give --judge claude, or leave out --research.`,
    );
  }
  say("A model can look up the facts on the web, with a source for each. Its searches may quote a task's prompt.");
  const requests = await Promise.all(open.map(buildResearchRequest));
  const usd = sumBy(requests, (request) => judge.estimate(request));
  await announceSpending(judge, budget, { calls: open.length, usd });
  if (flags.dryRun)
    throw new UserError('--dry-run spends nothing, so no task is researched.', 'Leave out one of the two.');
  if (mayAsk && !(await askYesNo(`Research ${pluralize(open.length, 'task')} on the web?`, false))) return [];
  const changed: string[] = [];
  for (const task of open) if (await researchTask(context, task)) changed.push(task.id);
  return changed;
}
