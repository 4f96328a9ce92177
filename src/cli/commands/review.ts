import { type Command, Option } from 'commander';
import { UserError } from '../../core/base/user-error.ts';
import { MAX_REPEATS } from '../../core/domain/battle.ts';
import { roundUsd } from '../../core/domain/model-call.ts';
import { readText } from '../../core/system/read-text.ts';
import { locateSkill } from '../../engine/catalog/locate-skill.ts';
import { openJudge } from '../../engine/llm/open-judge.ts';
import { openReplyCache } from '../../engine/llm/reply-cache.ts';
import { MIN_PRESSURE_REPEATS } from '../../features/author/pressure/result.ts';
import { prepareReview } from '../../features/author/review/review.ts';
import { renderReview, renderScenarios } from '../../features/author/view/review.ts';
import { terminal } from '../environment.ts';
import { parseOneModel } from '../flags/battle.ts';
import { addJudgeFlags, type JudgeFlags } from '../flags/judge.ts';
import { wholeNumberParser } from '../flags/parsers.ts';
import { addSuiteFlags } from '../flags/suite.ts';
import {
  announceSpending,
  confirmSpending,
  modelExpense,
  previewExpenses,
  printDryRun,
} from '../steps/confirm-spending.ts';
import { type PressureFlags, planPressureTest } from '../steps/plan-pressure-test.ts';
import { openSyncedWorkspace } from '../steps/sync-history.ts';
import { failGate, print, printJson, reportEarlyStop } from '../terminal/output.ts';
import { withProgress } from '../terminal/progress.ts';

interface Flags extends JudgeFlags, PressureFlags {
  readonly pressure?: boolean;
  readonly all?: boolean;
  readonly strict?: boolean;
}

async function run(typed: string, flags: Flags): Promise<void> {
  const workspace = await openSyncedWorkspace();
  const located = await locateSkill(workspace, typed);
  const { name, file, folder } = located;
  const text = readText(file);
  if (text === null) throw new UserError(`There is no file at ${file}.`, 'Check where it leads if it is a link.');
  const { judge, budget } = openJudge(workspace, flags);
  const replies = flags.judge === 'none' ? null : openReplyCache(workspace, judge, name);
  const prepared = await prepareReview(replies, { name, folder, text }, { file });

  const pressure = flags.pressure ? planPressureTest(workspace, located, budget, flags) : null;
  if (flags.dryRun) {
    const expenses = [modelExpense(judge, prepared.estimate), ...(pressure ? [pressure.expense] : [])];
    const summary = `Would review the text of ${name}.${pressure ? ` Then: ${pressure.summary}` : ''}`;
    return printDryRun(previewExpenses(summary, expenses, budget), flags.json);
  }
  await announceSpending(judge, budget, prepared.estimate);
  if (pressure && !(await confirmSpending(await previewExpenses(pressure.summary, [pressure.expense], budget), flags)))
    return;
  const review = await withProgress((report) => {
    if (prepared.estimate.calls > 0 && !judge.stopped()) report(`Judging ${name}`);
    return prepared.finish();
  });
  const { scenarios = [], stop = null } = (await pressure?.run()) ?? {};

  const heading = { skill: name, path: file, judge: replies && judge.name };
  if (flags.json) printJson({ ...heading, ...review, scenarios, costUsd: roundUsd(budget.spentUsd()), stop });
  else {
    print(renderReview(terminal, heading, review, flags.all ?? false));
    if (scenarios.length > 0) print(`\n${renderScenarios(terminal, scenarios)}`);
  }
  if (stop) return reportEarlyStop(stop.message);
  if (!flags.strict) return;
  if (review.gate === 'fail' || scenarios.some(({ verdict }) => verdict === 'gives-way')) failGate();
  else if (review.gate === 'incomplete') {
    throw new UserError(
      'The gate cannot be decided, since a critical question has no answer.',
      'Run it again, or add --judge none to gate on the scripted questions alone.',
    );
  }
}

export function define(command: Command): void {
  const repeats = new Option(
    '--repeats <n>',
    `runs of each choice, with and without the skill (default: ${MIN_PRESSURE_REPEATS})`,
  );
  const model = new Option('--model <model>', 'the model that is put under pressure (default: your usual one)');
  command
    .summary("have a model read one skill's text and say what is weak in it")
    .description("ask yes/no questions of a skill's text, and test it under pressure")
    .argument('<skill>', "an installed skill, or a skill's folder")
    .option('--all', 'show every answer, not only each no')
    .option('--strict', 'exit 1 on a no to a critical question, or when the skill fails under pressure');
  addJudgeFlags(command).option('--pressure', "also run the suite's forced choices, with the skill and with none");
  addSuiteFlags(command, "the suite with the forced choices (default: the skill's own)", { pressure: true })
    .addOption(repeats.argParser(wholeNumberParser(MIN_PRESSURE_REPEATS, MAX_REPEATS)).implies({ pressure: true }))
    .addOption(model.argParser(parseOneModel).implies({ pressure: true }))
    .option('-y, --yes', 'run without asking')
    .option('--json', 'print the result as JSON')
    .action(run);
}
