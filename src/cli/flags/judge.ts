import { type Command, Option } from 'commander';
import type { JudgeChoice } from '../../engine/llm/open-judge.ts';
import type { SpendingFlags } from '../steps/confirm-spending.ts';
import { parseDollars } from './parsers.ts';

export interface JudgeFlags extends SpendingFlags, JudgeChoice {}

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
