import { usualModel } from '../../agents/claude/headless/login.ts';
import { counted } from '../../core/base/strings.ts';
import type { Contender } from '../../core/domain/trial.ts';
import { contenderOfSkill, contendersAt } from '../../engine/catalog/contenders.ts';
import { findSuite } from '../../engine/catalog/find-suite.ts';
import type { LocatedSkill } from '../../engine/catalog/locate-skill.ts';
import type { Budget } from '../../engine/llm/budget.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { openTrials } from '../../engine/trials/trials.ts';
import { LEAST_PRESSURE_REPEATS, type Pressure } from '../../features/author/pressure/result.ts';
import { pressureSpecs, runPressure, scenariosIn } from '../../features/author/pressure/run.ts';
import { warn } from '../terminal/output.ts';
import { withRunCount } from '../terminal/progress.ts';
import { type Expense, runsExpense } from './confirm-spending.ts';
import type { SuiteFlags } from '../flags/suite.ts';

export interface PressureFlags extends SuiteFlags {
  readonly repeats?: number;
  readonly model?: string;
}

export interface PressureTest {
  /** Says what will run. */
  readonly summary: string;
  readonly expense: Expense;
  run(): Promise<Pressure>;
}

/** Spends nothing until `run` is called. */
export function planPressureTest(
  workspace: Workspace,
  located: LocatedSkill,
  budget: Budget,
  flags: PressureFlags,
): PressureTest {
  const { repeats = LEAST_PRESSURE_REPEATS, model = usualModel(workspace.paths) } = flags;
  const found = findSuite(workspace.paths, located, flags.suite);
  const tasks = scenariosIn(found);
  for (const { id } of found.suite.tasks.filter(({ choice, confirmed }) => choice && !confirmed)) {
    warn(`The scenario "${id}" is not confirmed, so it is left out.`);
  }
  const contender = located.skill ? contenderOfSkill(located.skill) : (contendersAt(located.file)[0] as Contender);
  const specs = pressureSpecs(contender, tasks, model, repeats);
  const trials = openTrials(workspace, budget, { since: 0 });
  const commands = [...new Set(tasks.flatMap((task) => task.commands))].join('; ');
  const summary = `${counted(tasks.length, 'scenario')} × ${repeats} repeats, with the skill and with none, on ${model} = ${specs.length} runs, each in an empty folder.${commands && ` With your rights and no sandbox, they may run: ${commands}.`}`;
  const estimate = trials.estimate(specs);
  const run = (): Promise<Pressure> =>
    withRunCount(specs.length, estimate.calls, (onDone) => runPressure(trials, specs, onDone)).finally(() =>
      trials.close(),
    );
  return { summary, expense: runsExpense(trials, specs.length, estimate), run };
}
