import { type Command, InvalidArgumentError, Option } from 'commander';
import { DEFAULT_REPEATS, MAX_REPEATS } from '../../core/domain/battle.ts';
import {
  DEFAULT_ROUNDS,
  DEFAULT_TARGET_GAIN,
  MAX_VARIANTS,
  MIN_GAIN,
  type Optimization,
  type OptimizationSettings,
} from '../../core/domain/optimization.ts';
import type { Config } from '../../core/system/config.ts';
import { getConfiguredModel, type ModelChoice, openModel } from '../../engine/llm/model.ts';
import { openJudge } from '../../engine/llm/open-judge.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import type { OptimizerDeps } from '../../features/optimize/job.ts';
import { createModelReviser } from '../../features/optimize/reviser.ts';
import { type BattleFlags, parseExtraTools, parseOneModel, parseTimeoutSeconds } from './battle.ts';
import { addJudgeFlags, type JudgeFlags } from './judge.ts';
import { wholeNumberParser } from './parsers.ts';
import { addSuiteFlags } from './suite.ts';

const MAX_ROUNDS = 20;
/** These flags are fixed when an optimization starts, so --resume and --undo refuse them. */
export const STARTING_FLAGS = [
  'assertions',
  'tasks',
  'rounds',
  'variants',
  'repeats',
  'target',
  'seed',
  'model',
  'timeout',
  'allowTool',
  'fresh',
  'reviser',
  'reviserCommand',
  'judge',
  'judgeCommand',
] as const;

export interface OptimizeFlags
  extends JudgeFlags,
    Pick<BattleFlags, 'suite' | 'timeout' | 'allowTool' | 'fresh'>,
    Partial<Pick<OptimizationSettings, 'rounds' | 'variants' | 'repeats' | 'target' | 'seed' | 'model'>> {
  readonly description?: boolean;
  readonly reviser?: string;
  readonly reviserCommand?: string;
  readonly apply?: boolean;
  readonly undo?: boolean;
  readonly resume?: string;
  readonly list?: boolean;
}

function parseShellCommand(value: string): string {
  if (value.trim()) return value;
  throw new InvalidArgumentError('Give a shell command.');
}

export function addOptimizeFlags(command: Command): Command {
  addSuiteFlags(command, "the suite whose tasks or trigger prompts are run (default: the skill's own)")
    .option('--description', 'improve when the skill triggers, in place of its instructions')
    .option('--rounds <n>', `the most rounds (default: ${DEFAULT_ROUNDS})`, wholeNumberParser(1, MAX_ROUNDS))
    .option(
      '--variants <n>',
      `the most variants in a round (default: ${MAX_VARIANTS})`,
      wholeNumberParser(1, MAX_VARIANTS),
    )
    .option(
      '--repeats <n>',
      `trials of each text on each task (default: ${DEFAULT_REPEATS})`,
      wholeNumberParser(1, MAX_REPEATS),
    )
    .option(
      '--target <points>',
      `stop at this gain (default: ${DEFAULT_TARGET_GAIN})`,
      wholeNumberParser(MIN_GAIN, 100),
    )
    .option('--seed <n>', 'decides which tasks are held out (default: 1)', wholeNumberParser(0))
    .option('--model <model>', 'the model for trials (default: your usual one)', parseOneModel)
    .option('--timeout <seconds>', 'after this a trial is ended', parseTimeoutSeconds)
    .addOption(
      new Option('--allow-tool <tool>', 'give every trial an extra tool, as in a battle')
        .argParser(parseExtraTools)
        .conflicts('description'),
    )
    .option(
      '--reviser <model>',
      "the Claude model that suggests edits (default: the judge's model or command)",
      parseOneModel,
    )
    .addOption(
      new Option('--reviser-command <command>', 'get edits from a shell command, called as --judge-command is')
        .argParser(parseShellCommand)
        .conflicts('reviser'),
    )
    .option('--fresh', 'use no cached trial or suggestion');
  const apply = new Option('--apply', 'write the improved text, if one was found now or earlier, to the skill');
  const resume = new Option('--resume <id>', 'continue or show an optimization');
  return addJudgeFlags(command)
    .addOption(apply.conflicts('dryRun'))
    .addOption(new Option('--undo', 'undo the last --apply').conflicts(['apply', 'dryRun', ...STARTING_FLAGS]))
    .addOption(resume.conflicts(['description', ...STARTING_FLAGS]))
    .addOption(new Option('--list', 'show past optimizations').conflicts(['resume', 'apply', 'undo']))
    .option('-y, --yes', 'run without asking')
    .option('--json', 'print the result as JSON');
}

/** Only the settings that were given, to override the defaults. */
export function toOptimizationSettings(flags: OptimizeFlags): Partial<OptimizationSettings> {
  const { rounds, variants, repeats, target, seed, model, timeout, allowTool } = flags;
  const { judge, judgeCommand, reviser, reviserCommand } = flags;
  const [timeoutMs, tools] = [timeout && timeout * 1000, allowTool?.toSorted()];
  const given = { rounds, variants, repeats, target, seed, model, timeoutMs, tools };
  return {
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
    judging: { judge, judgeCommand },
    revising: { reviser, reviserCommand },
  };
}

/** The reviser defaults to the judge. With --judge none it is the configured model, since edits need one. */
function chooseReviser(config: Config, { judging, revising }: OptimizationSettings): ModelChoice {
  if (revising.reviser !== undefined) return { kind: 'claude', model: revising.reviser };
  const command = revising.reviserCommand ?? judging.judgeCommand;
  if (command !== undefined) return { kind: 'command', command };
  return judging.judge === 'claude' ? { kind: 'claude', model: config.judge.model } : getConfiguredModel(config);
}

export function openOptimizationModels(
  workspace: Workspace,
  { skill, settings }: Optimization,
  capUsd: number | undefined,
): OptimizerDeps {
  const { judge, budget } = openJudge(workspace, { ...settings.judging, budget: capUsd });
  const model = openModel(workspace, chooseReviser(workspace.config, settings), budget);
  return { judge, budget, reviser: createModelReviser(workspace, model, skill) };
}
