import type { Command } from 'commander';
import { readUserModel } from '../../agents/claude/headless/login.ts';
import { pluralize, shellQuote } from '../../core/base/strings.ts';
import { UserError } from '../../core/base/user-error.ts';
import { MAX_REPEATS } from '../../core/domain/battle.ts';
import { roundUsd } from '../../core/domain/model-call.ts';
import type { TriggerPrompts } from '../../core/domain/suite.ts';
import { DEFAULT_TRIGGER_REPEATS, type TriggerRates, type TriggerReport } from '../../core/domain/triggers.ts';
import { displayPath } from '../../core/text/terminal.ts';
import { findSuite } from '../../engine/catalog/find-suite.ts';
import { type LocatedSkill, locateSkill } from '../../engine/catalog/locate-skill.ts';
import { openBudget } from '../../engine/llm/budget.ts';
import { compareWithTriggerTargets } from '../../features/triggers/advice.ts';
import { buildTriggerSpecs, measureTriggerAttempts, measureTriggers } from '../../features/triggers/measure.ts';
import {
  deleteCachedTriggerRuns,
  estimateUncachedTriggerRuns,
  openTriggerTests,
  TRIGGER_TIMEOUT_MS,
} from '../../features/triggers/runs.ts';
import { loadTriggerSetup } from '../../features/triggers/setup.ts';
import { triggerReportToJson } from '../../features/triggers/view/json.ts';
import { renderTriggers } from '../../features/triggers/view/report.ts';
import { paths, stderrTerminal, terminal } from '../environment.ts';
import { type BattleFlags, parseModels, parseTimeoutSeconds } from '../flags/battle.ts';
import { addSpendingFlags } from '../flags/judge.ts';
import { wholeNumberParser } from '../flags/parsers.ts';
import { addSuiteFlags, type SuiteFlags } from '../flags/suite.ts';
import { confirmSpending, previewExpenses, runsExpense, type SpendingFlags } from '../steps/confirm-spending.ts';
import { openSyncedWorkspace } from '../steps/sync-history.ts';
import { failGate, print, printFailure, printJson, reportEarlyStop, warn } from '../terminal/output.ts';
import { withRunCount } from '../terminal/progress.ts';

interface Flags extends SpendingFlags, SuiteFlags, Pick<BattleFlags, 'model' | 'budget' | 'fresh'> {
  readonly repeats: number;
  readonly timeout: number;
  readonly strict?: boolean;
}

function requireTriggerPrompts(located: LocatedSkill, given: string | undefined): TriggerPrompts {
  const { suite, origin, file } = findSuite(paths, located, given);
  if (suite.triggers.should.length + suite.triggers.shouldNot.length > 0) return suite.triggers;
  throw new UserError(
    `${located.name} has no prompts to test.`,
    origin === 'general' || origin === 'starter'
      ? `Have some drafted with: skill-health draft ${shellQuote(located.skill ? located.name : located.file)}`
      : `Add "triggers:" with the lists "should:" and "shouldNot:" to ${file}.`,
  );
}

/** A prompt whose every run ended in an error was not tested, so the gate cannot pass. */
function applyGate(rates: TriggerRates): void {
  const untested = rates.results.filter(({ runs, errors }) => runs === errors);
  if (Object.values(compareWithTriggerTargets(rates)).some((rate) => rate?.onTarget === false)) failGate();
  else if (untested.length > 0) {
    printFailure(
      `--strict had nothing to test for ${pluralize(untested.length, 'prompt')}: every run ended in an error.`,
      'Run this again to retry them.',
    );
  }
}

async function run(typed: string, flags: Flags): Promise<void> {
  const { repeats, fresh, json, model: models = [readUserModel(paths)] } = flags;
  const workspace = await openSyncedWorkspace();
  const located = await locateSkill(workspace, typed);
  const setup = await loadTriggerSetup(workspace, located);
  const specs = buildTriggerSpecs(setup, requireTriggerPrompts(located, flags.suite), { repeats, models });
  const budget = openBudget(workspace, { capUsd: flags.budget });
  const tests = openTriggerTests(workspace, budget, { timeoutMs: flags.timeout * 1000 });
  const about = { skill: located.name, among: setup.rivals.length };
  for (const warning of setup.warnings) warn(warning);

  const factors = `${pluralize(specs.length / repeats / models.length, 'prompt')} × ${pluralize(repeats, 'repeat')}`;
  const what = `${factors} on ${models.join(', ')} = ${pluralize(specs.length, 'run')}, read-only in ${displayPath(stderrTerminal, setup.folder)}, among ${pluralize(about.among, 'other skill')}.`;
  const estimate = fresh ? estimateUncachedTriggerRuns(specs) : tests.estimate(specs);
  const show = (report: TriggerReport): void =>
    json ? printJson({ ...triggerReportToJson(report), estimate }) : print(`\n${renderTriggers(terminal, report)}`);
  const preview = await previewExpenses(what, [runsExpense(tests, specs.length, estimate)], budget);
  if (!(await confirmSpending(preview, flags))) {
    const unrun = specs.map((spec) => ({ spec, run: null }));
    if (json) show({ ...about, ...measureTriggerAttempts(unrun), costUsd: 0, stop: null });
    return;
  }
  if (fresh) deleteCachedTriggerRuns(workspace, specs);
  const measure = await withRunCount(specs.length, estimate.calls, (onDone) =>
    measureTriggers(tests, specs, onDone),
  ).finally(() => tests.close());
  const stop = tests.stopped();
  show({ ...about, ...measure, costUsd: roundUsd(budget.spentUsd()), stop });
  if (stop) reportEarlyStop(stop.message, fresh);
  else if (flags.strict) applyGate(measure);
}

export function define(command: Command): void {
  command
    .description('test whether the model picks a skill when it should, and only then')
    .argument('<skill>', "an installed skill, a skill's folder or a .skill archive");
  addSuiteFlags(command, "the suite whose prompts are run (default: the skill's own)")
    .option('--repeats <n>', 'runs of each prompt', wholeNumberParser(1, MAX_REPEATS), DEFAULT_TRIGGER_REPEATS)
    .option('--model <model>', 'the model to test; give several to test each (default: your usual one)', parseModels)
    .option(
      '--timeout <seconds>',
      'after this a run is ended and counts as an error',
      parseTimeoutSeconds,
      TRIGGER_TIMEOUT_MS / 1000,
    )
    .option('--strict', 'exit 1 when the rate of true or false positives is off its target')
    .option('--fresh', 'run every prompt again, and use no cached run');
  addSpendingFlags(command)
    .option('-y, --yes', 'run without asking')
    .option('--json', 'print the result as JSON')
    .action(run);
}
