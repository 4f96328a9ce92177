import { UserError } from '../../core/base/user-error.ts';
import type { Config } from '../../core/system/config.ts';
import type { Workspace } from '../store/workspace.ts';
import { type Budget, openBudget } from './budget.ts';
import { getConfiguredModel, type Model, type ModelChoice, openModel } from './model.ts';

export interface JudgeChoice {
  readonly judge?: 'claude' | 'none';
  readonly judgeCommand?: string;
  readonly budget?: number;
}

function chooseJudge(config: Config, { judge, judgeCommand }: JudgeChoice): ModelChoice {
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
export function openJudge(
  workspace: Workspace,
  flags: JudgeChoice,
): { readonly judge: Model; readonly budget: Budget } {
  const budget = openBudget(workspace, { capUsd: flags.budget });
  return { judge: openModel(workspace, chooseJudge(workspace.config, flags), budget), budget };
}
