import { type Command, Option } from 'commander';
import { UserError } from '../../core/base/user-error.ts';
import type { Config } from '../../core/system/config.ts';
import { type Budget, openBudget } from '../../engine/llm/budget.ts';
import { getConfiguredModel, type Model, type ModelChoice, openModel } from '../../engine/llm/model.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import type { SpendingFlags } from '../steps/confirm-spending.ts';
import { parseDollars } from './parsers.ts';

export interface JudgeFlags extends SpendingFlags {
  readonly judge?: 'claude' | 'none';
  readonly judgeCommand?: string;
  readonly budget?: number;
}

/** Every command that spends takes these. */
export function addSpendingFlags(command: Command): Command {
  return command
    .option(
      '--budget <usd>',
      'the most to spend, in US dollars (default: budget.commandUsd in config.yaml, else 5)',
      parseDollars,
    )
    .option('--dry-run', 'show the plan and its estimated cost, and spend nothing');
}

export function addJudgeFlags(command: Command, role: string = 'who grades what no check can'): Command {
  const judge = new Option('--judge <who>', `${role} (default: as in config.yaml, else claude)`);
  command
    .addOption(judge.choices(['claude', 'none']))
    .option(
      '--judge-command <command>',
      'judge with a shell command, which gets {system, prompt, schema} as JSON on stdin',
    );
  return addSpendingFlags(command);
}

function chooseJudge(config: Config, { judge, judgeCommand }: JudgeFlags): ModelChoice {
  if (judgeCommand === undefined) {
    if (judge === undefined) return getConfiguredModel(config);
    return judge === 'none' ? { kind: 'none' } : { kind: 'claude', model: config.judge.model };
  }
  if (judge) throw new UserError(`--judge ${judge} and --judge-command each choose the judge.`, 'Give one of the two.');
  if (!judgeCommand.trim())
    throw new UserError('--judge-command is empty.', 'Give a shell command, or use --judge none.');
  return { kind: 'command', command: judgeCommand };
}

/** Flags win over the config. Pay for everything else that the command does from the same budget. */
export function openJudge(workspace: Workspace, flags: JudgeFlags): { readonly judge: Model; readonly budget: Budget } {
  const budget = openBudget(workspace, { capUsd: flags.budget });
  return { judge: openModel(workspace, chooseJudge(workspace.config, flags), budget), budget };
}
