import fs from 'node:fs';
import { type Command, Option } from 'commander';
import { errorMessage, UserError } from '../../core/base/user-error.ts';
import { resolveUserPath } from '../../core/system/paths.ts';
import type { Terminal } from '../../core/text/terminal.ts';
import { openJudge } from '../../engine/llm/open-judge.ts';
import { planBattle } from '../../features/battle/plan.ts';
import { prepareSkillTest } from '../../features/battle/test/prepare.ts';
import { listCriticalResults, type SkillTestResult } from '../../features/battle/test/result.ts';
import { runSkillTest, toUnrunResult } from '../../features/battle/test/run.ts';
import { battlePlanToJson } from '../../features/battle/view/json.ts';
import { renderBattlePlan } from '../../features/battle/view/plan.ts';
import { renderSkillTest, skillTestToJson } from '../../features/battle/view/test.ts';
import { renderTestMarkdown } from '../../features/battle/view/test-markdown.ts';
import { recordFixTest } from '../../features/fix/record-test.ts';
import { paths, terminal } from '../environment.ts';
import { addTrialFlags, type BattleFlags, toBattleSettings } from '../flags/battle.ts';
import { addSuiteFlags } from '../flags/suite.ts';
import { confirmSpending } from '../steps/confirm-spending.ts';
import { openSyncedWorkspace } from '../steps/sync-history.ts';
import { failGate, print, printFailure, printJson, reportEarlyStop } from '../terminal/output.ts';
import { withProgress } from '../terminal/progress.ts';

interface Flags extends BattleFlags {
  readonly against?: string;
  readonly strict?: boolean;
  readonly summary?: string;
}

const FIX_NOTE = 'This result is kept with the fix that you applied. Only real runs show whether a problem is gone.';

function noteEmptyGate(result: SkillTestResult): string[] {
  const isBlind = !result.stop && result.against === null && listCriticalResults(result).every(({ of }) => of === 0);
  return isBlind ? ['--strict had nothing to test: no assertion with "critical: true" was graded.'] : [];
}

function applyGate(result: SkillTestResult): void {
  const critical = result.against === null ? listCriticalResults(result) : [];
  const ungraded = critical.find(({ outcome }) => outcome === 'error');
  if (result.verdict === 'worse' || critical.some(({ outcome }) => outcome === 'unmet')) failGate();
  else if (ungraded) printFailure(`The critical assertion "${ungraded.id}" could not be graded.`, ungraded.reason);
}

function appendSummary(file: string, markdown: string): void {
  try {
    fs.appendFileSync(resolveUserPath(paths, file), markdown);
  } catch (error) {
    throw new UserError(`Cannot write ${file}: ${errorMessage(error)}`, 'Give --summary a file in a folder of yours.');
  }
}

async function run(typed: string, flags: Flags): Promise<void> {
  const { against, fresh, json, summary, strict = false } = flags;
  const workspace = await openSyncedWorkspace();
  const deps = openJudge(workspace, flags);
  const options = { against, fresh, tasksFile: flags.suite, settings: toBattleSettings(flags) };
  const test = await prepareSkillTest(workspace, typed, options, deps.judge);
  const plan = test.battle && (await planBattle(workspace, test.battle, deps));
  const printAsJson = (result: SkillTestResult): void =>
    printJson({ ...skillTestToJson(result), plan: plan && battlePlanToJson(plan) });
  if (plan) {
    const render = (target: Terminal): string => renderBattlePlan(target, plan, 'Test plan');
    const isFree = plan.toRun.calls + plan.toJudge.calls === 0;
    if (!(await confirmSpending({ ...plan, render, isFree }, flags)))
      return json ? printAsJson(toUnrunResult(test)) : undefined;
  }
  const ran = await withProgress((report) => runSkillTest(workspace, test, { ...deps, report }));
  const triedFix = !ran.stop && (await recordFixTest(workspace, test.skill, ran.trials));
  const caveats = [...(strict ? noteEmptyGate(ran) : []), ...ran.caveats, ...(triedFix ? [FIX_NOTE] : [])];
  const result = { ...ran, caveats };
  if (json) printAsJson(result);
  else if (!result.stop || result.tasks.length > 0) print(`${plan ? '\n' : ''}${renderSkillTest(terminal, result)}`);
  if (summary !== undefined) appendSummary(summary, `${renderTestMarkdown(result)}\n`);
  if (result.stop?.kind === 'task')
    printFailure(result.stop.message, result.tasks.length > 0 ? 'Finished trials are kept.' : 'No trial has run.');
  else if (result.stop) reportEarlyStop(result.stop.message, fresh);
  else if (strict) applyGate(result);
}

export function define(command: Command): void {
  command
    .summary('run a skill on its tasks, or check an edit against a git ref')
    .description('run a skill once on each confirmed task, or compare it with its folder at a git ref')
    .argument('<skill>', "a skill, name@revision, name@REF, a skill's folder or a .skill archive")
    .option('--against <ref>', 'compare it with the same folder at this branch, tag or commit')
    .option('--strict', 'exit 1 if it is worse, or without --against if a critical assertion is unmet')
    .option('--summary <file>', 'append the result to this file as Markdown');
  addSuiteFlags(command, "the suite whose tasks are run (default: the skill's own)");
  addTrialFlags(command, 'trials on each task (default: 1, or with --against at least 3)')
    // A test has no baseline. The flag is accepted so that a battle's flags can be reused.
    .addOption(new Option('--no-baseline').hideHelp())
    .option('-y, --yes', 'run without asking')
    .option('--json', 'print the result as JSON')
    .action(run);
}
