import { readUserModel } from '../../agents/claude/headless/login.ts';
import { pluralize } from '../../core/base/strings.ts';
import type { Contender } from '../../core/domain/trial.ts';
import { loadContendersFromPath, loadSkillContender } from '../../engine/catalog/contenders.ts';
import { findSuite } from '../../engine/catalog/find-suite.ts';
import type { LocatedSkill } from '../../engine/catalog/locate-skill.ts';
import type { Budget } from '../../engine/llm/budget.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { openTrials } from '../../engine/trials/trials.ts';
import { MIN_PRESSURE_REPEATS, type PressureResult } from '../../features/author/pressure/result.ts';
import { pressureSpecs, requirePressureScenarios, runPressureScenarios } from '../../features/author/pressure/run.ts';
import type { SuiteFlags } from '../flags/suite.ts';
import { warn } from '../terminal/output.ts';
import { withRunCount } from '../terminal/progress.ts';
import { type Expense, runsExpense } from './confirm-spending.ts';

export interface PressureFlags extends SuiteFlags {
  readonly repeats?: number;
  readonly model?: string;
}

export interface PressureTest {
  /** Says what will run. */
  readonly summary: string;
  readonly expense: Expense;
  run(): Promise<PressureResult>;
}

/** Spends nothing until `run` is called. */
export function planPressureTest(
  workspace: Workspace,
  located: LocatedSkill,
  budget: Budget,
  flags: PressureFlags,
): PressureTest {
  const { repeats = MIN_PRESSURE_REPEATS, model = readUserModel(workspace.paths) } = flags;
  const found = findSuite(workspace.paths, located, flags.suite);
  const tasks = requirePressureScenarios(found);
  for (const { id } of found.suite.tasks.filter(({ choice, confirmed }) => choice && !confirmed)) {
    warn(`The scenario "${id}" is not confirmed, so it is left out.`);
  }
  const contender = located.skill
    ? loadSkillContender(located.skill)
    : (loadContendersFromPath(located.file)[0] as Contender);
  const specs = pressureSpecs(contender, tasks, model, repeats);
  const trials = openTrials(workspace, budget, { since: 0 });
  const commands = [...new Set(tasks.flatMap((task) => [task.setup ?? [], task.commands].flat()))].join('; ');
  const summary = `${pluralize(tasks.length, 'scenario')} × ${repeats} repeats, with the skill and with none, on ${model} = ${specs.length} runs, each in an empty folder.${commands && ` With your rights and no sandbox, they may run: ${commands}.`}`;
  const estimate = trials.estimate(specs);
  const run = (): Promise<PressureResult> =>
    withRunCount(specs.length, estimate.calls, (onDone) => runPressureScenarios(trials, specs, onDone)).finally(() =>
      trials.close(),
    );
  return { summary, expense: runsExpense(trials, specs.length, estimate), run };
}
