import { type Command, InvalidArgumentError, Option } from 'commander';
import { pluralize, shellQuote } from '../../core/base/strings.ts';
import { UserError } from '../../core/base/user-error.ts';
import { DECIDED_OUTCOMES, type DecidedOutcome } from '../../core/domain/grade.ts';
import type { CostEstimate } from '../../core/domain/model-call.ts';
import { roundUsd } from '../../core/domain/model-call.ts';
import { colorize, wrapText } from '../../core/text/terminal.ts';
import { type Model, openModel } from '../../engine/llm/model.ts';
import { openJudge } from '../../engine/llm/open-judge.ts';
import type { Store } from '../../engine/store/store.ts';
import { describeFamilyOverlap } from '../../features/author/calibrate/model-family.ts';
import {
  collectGradeSets,
  openRepeatGrader,
  startCalibrationRound,
} from '../../features/author/calibrate/repeat-grading.ts';
import { summarizeCalibration } from '../../features/author/calibrate/result.ts';
import {
  chooseSampledRuns,
  findJudgedSkill,
  type JudgedSkill,
  listJudgedSkills,
  type SampledRun,
} from '../../features/author/calibrate/sample.ts';
import {
  loadUserGradeLookup,
  recordUserGrade,
  recordUserGradeInputs,
  type UserGradeInput,
} from '../../features/author/calibrate/user-grades.ts';
import { calibrationJson, renderCalibration } from '../../features/author/view/calibration.ts';
import { findInvocation } from '../../features/history/find-invocation.ts';
import { renderExecution } from '../../features/history/view/execution.ts';
import { stderrTerminal, terminal } from '../environment.ts';
import { addJudgeFlags, type JudgeFlags } from '../flags/judge.ts';
import { wholeNumberParser } from '../flags/parsers.ts';
import { addSuiteFlags, type SuiteFlags } from '../flags/suite.ts';
import { announceSpending, modelExpense, previewExpenses, printDryRun } from '../steps/confirm-spending.ts';
import { openSyncedWorkspace } from '../steps/sync-history.ts';
import { ask, canAsk } from '../terminal/ask.ts';
import { note, print, printJson, reportEarlyStop, warn } from '../terminal/output.ts';
import { withProgress } from '../terminal/progress.ts';

const QUESTION = '[y]es, [n]o, not [a]pplicable, [s]kip, [f]ull run, [q]uit marking:';
const ANSWERS = new Map<string, DecidedOutcome | 'skip' | 'full' | 'quit'>([
  ['y', 'met'],
  ['yes', 'met'],
  ['n', 'unmet'],
  ['no', 'unmet'],
  ['a', 'not-applicable'],
  ['s', 'skip'],
  ['f', 'full'],
  ['q', 'quit'],
]);

async function askGrade(text: string, showFull: () => void): Promise<DecidedOutcome | 'skip' | 'quit'> {
  for (;;) {
    note(`\n${colorize(stderrTerminal, 'bold', wrapText(stderrTerminal, `Does this hold? ${text}`))}`);
    const answer = ANSWERS.get((await ask(QUESTION)).toLowerCase());
    if (answer === 'full') showFull();
    else if (answer) return answer;
  }
}

/** Asks for the grades that the user has not given yet, and stores each at once. The judge's grades stay hidden. */
async function askForGrades(store: Store, runs: readonly SampledRun[]): Promise<void> {
  const given = loadUserGradeLookup(store);
  const open = runs.filter((run) => run.assertions.some((assertion) => !given(run, assertion)));
  if (open.length === 0) note('You have graded all of these runs. Raise --sample for more.');
  for (const [index, run] of open.entries()) {
    const { execution, assertions } = run;
    const invocation = findInvocation(store, execution.id);
    const show = (full: boolean): void =>
      note(`\nRun ${index + 1} of ${open.length}: ${renderExecution(stderrTerminal, invocation, execution, full)}`);
    show(false);
    for (const assertion of assertions.filter((each) => !given(run, each))) {
      const answer = await askGrade(assertion.text, () => show(true));
      if (answer === 'quit') return;
      if (answer !== 'skip') recordUserGrade(store, run, assertion, answer);
    }
  }
}

interface Flags extends JudgeFlags, SuiteFlags {
  readonly sample: number;
  readonly repeats: number;
  readonly secondJudge?: string;
  readonly mark?: boolean;
  readonly grade?: readonly UserGradeInput[];
  readonly fresh?: boolean;
}

function parseGrade(value: string, earlier: readonly UserGradeInput[] = []): UserGradeInput[] {
  const [, execution, assertion, word = ''] = /^([^:\s]+):(.+)=([\w-]+)$/.exec(value.trim()) ?? [];
  const outcome = word.toLowerCase() === 'none' ? null : DECIDED_OUTCOMES.find((known) => known === word.toLowerCase());
  if (execution && assertion && outcome !== undefined) return [...earlier, { execution, assertion, outcome }];
  throw new InvalidArgumentError(
    `Write RUN:ASSERTION=GRADE, such as 3fa9c2d1:explains-why=met. A grade is ${DECIDED_OUTCOMES.join(', ')}, or none to remove one.`,
  );
}

function checkFlags(typed: string | undefined, { suite, mark, secondJudge }: Flags): void {
  if (suite !== undefined && typed === undefined)
    throw new UserError("--assertions and --tasks name one skill's suite.", 'Name that skill too.');
  if (mark && !canAsk())
    throw new UserError(
      '--mark asks questions, and there is no terminal to ask at.',
      'Give grades with --grade RUN:ASSERTION=met.',
    );
  if (secondJudge?.trim() === '')
    throw new UserError('--second-judge is empty.', 'Give a shell command, as for --judge-command.');
}

function explainEmptySample(sources: readonly JudgedSkill[]): string {
  const [used] = sources.filter(({ executions }) => executions.length > 0);
  if (!used) return 'There is no stored run to grade. Use the skill first.';
  return sources.some(({ assertions }) => assertions.length > 0)
    ? 'No finished run has an assertion that applies to it and needs a judge.'
    : `Every assertion is a check, so no judge is used. To add judged ones, see: skill-health draft ${shellQuote(used.skill)}`;
}

async function run(typed: string | undefined, flags: Flags): Promise<void> {
  checkFlags(typed, flags);
  const { repeats, secondJudge: command, grade: given = [] } = flags;
  const workspace = await openSyncedWorkspace();
  const { store } = workspace;
  const { judge, budget } = openJudge(workspace, flags);
  const second = command === undefined ? null : openModel(workspace, { kind: 'command', command }, budget);
  const sources =
    typed === undefined
      ? await listJudgedSkills(workspace, warn)
      : [await findJudgedSkill(workspace, typed, flags.suite)];
  recordUserGradeInputs(workspace, sources, given);
  if (given.length > 0) note(`Stored ${pluralize(given.length, 'grade')} of yours.`);
  const chosen = chooseSampledRuns(workspace, sources, flags.sample);
  if (flags.mark && chosen.length > 0) await askForGrades(store, chosen);

  const judging = flags.judge !== 'none';
  const runs = judging ? chosen : [];
  const sameFamilyWarning = second && judging && describeFamilyOverlap(judge.name, second.name);
  if (sameFamilyWarning) warn(sameFamilyWarning);
  if (flags.fresh && judging && !flags.dryRun) startCalibrationRound(store);
  const previewsNextRound = flags.fresh && flags.dryRun;
  const graders = {
    first: openRepeatGrader(store, judge, 'first', repeats, previewsNextRound),
    second: second && openRepeatGrader(store, second, 'second', repeats, previewsNextRound),
  };
  const estimates: [Model, CostEstimate][] = [[judge, graders.first.estimate(runs)]];
  if (second && graders.second) estimates.push([second, graders.second.estimate(runs)]);
  if (flags.dryRun) {
    const summary = `Would have each judge grade ${pluralize(runs.length, 'run')}, ${repeats} times each.`;
    const expenses = estimates.map(([model, estimate]) => modelExpense(model, estimate));
    return printDryRun(previewExpenses(summary, expenses, budget), flags.json);
  }
  for (const [model, estimate] of estimates) await announceSpending(model, budget, estimate);
  // The second judge's grades are useless without the first judge's to compare them with.
  if (judge.stopped()) graders.second = null;
  const gradeSets = await withProgress((report) =>
    collectGradeSets(store, runs, graders, (done) => {
      if (budget.spentUsd() > 0) report(`Judged ${done} of ${runs.length} runs`);
    }),
  );

  const report = {
    ...{ judge: judge.name, secondJudge: second?.name ?? null, repeats, executions: runs.length },
    skills: [...new Set(runs.map(({ source }) => source.skill))],
    ...summarizeCalibration(gradeSets),
    costUsd: roundUsd(budget.spentUsd()),
  };
  const stop = judging ? (judge.stopped() ?? second?.stopped() ?? null) : null;
  if (flags.json) printJson({ ...calibrationJson(report), stop });
  else if (runs.length > 0) print(renderCalibration(terminal, report));
  else {
    const reason = chosen.length > 0 ? 'It is switched off.' : explainEmptySample(sources);
    print(wrapText(terminal, `The judge's agreement is not yet measured. ${reason}`));
  }
  if (stop) reportEarlyStop(stop.message, flags.fresh);
}

export function define(command: Command): void {
  const mark = new Option('--mark', "grade the runs yourself first, without seeing the judge's grades");
  const grade = new Option(
    '--grade <run:assertion=grade>',
    `give a grade of your own: ${DECIDED_OUTCOMES.join(', ')} or none; may be repeated`,
  );
  command
    .description('measure whether the judge agrees with itself, with a second judge and with you')
    .argument('[skill]', 'the skill whose runs are graded (default: every skill with a judged assertion)');
  addSuiteFlags(command, "the suite to use (default: the skill's own)")
    .option(
      '--sample <n>',
      'how many of the latest runs to grade, besides those that you graded',
      wholeNumberParser(1, 1000),
      20,
    )
    .option('--repeats <n>', 'how often each judge grades each run', wholeNumberParser(2, 10), 3)
    .option('--second-judge <command>', 'a judge command that calls a model of another family')
    .addOption(mark.conflicts('dryRun'))
    .addOption(grade.argParser(parseGrade).conflicts('dryRun'))
    .option('--fresh', 'use no cached grade of an earlier calibration');
  addJudgeFlags(command).option('--json', 'print the result as JSON').action(run);
}
