import { type Command, InvalidArgumentError, Option } from 'commander';
import { OPTIONAL_TRIAL_TOOLS } from '../../agents/claude/tools.ts';
import { type BattleSettings, DEFAULT_REPEATS, MAX_REPEATS } from '../../core/domain/battle.ts';
import { DEFAULT_TIMEOUT_MS } from '../../core/domain/trial.ts';
import { EQUAL_WEIGHTS, type ScoreWeights } from '../../core/domain/trial-score.ts';
import { addJudgeFlags, type JudgeFlags } from './judge.ts';
import { wholeNumberParser } from './parsers.ts';
import type { SuiteFlags } from './suite.ts';

const MAX_TIMEOUT_SECONDS = 24 * 60 * 60;

export interface BattleFlags extends JudgeFlags, SuiteFlags {
  readonly repeats?: number;
  readonly model?: readonly string[];
  readonly baseline: boolean;
  readonly timeout?: number;
  readonly allowTool?: readonly string[];
  readonly weights?: ScoreWeights;
  readonly fresh?: boolean;
  readonly pairwise?: boolean;
  readonly install?: boolean;
}

/** A parser for a flag that is given several times, or once with commas. */
function listParser(fits: (word: string) => boolean, help: string): (value: string, earlier?: string[]) => string[] {
  return (value, earlier = []) => {
    const words = value.split(',').map((word) => word.trim());
    if (!words.every(fits)) throw new InvalidArgumentError(help);
    return [...new Set([...earlier, ...words])];
  };
}

export const parseModels = listParser((word) => /^\w\S*$/.test(word), 'Give a model such as haiku, sonnet or opus.');
export function parseOneModel(value: string): string {
  if (/^\w[^\s,]*$/.test(value.trim())) return value.trim();
  throw new InvalidArgumentError('Give one model, such as haiku. To compare several, use skill-health battle.');
}

export const parseTimeoutSeconds = wholeNumberParser(1, MAX_TIMEOUT_SECONDS);
export const parseExtraTools = listParser(
  (word) => OPTIONAL_TRIAL_TOOLS.some((known) => known === word),
  `Give ${OPTIONAL_TRIAL_TOOLS.join(', ')}.`,
);

const WEIGHT_NAMES = Object.keys(EQUAL_WEIGHTS);
export const WEIGHTS_HELP = `Write pairs such as truth=3,clarity=0.5. The names are ${WEIGHT_NAMES.join(', ')}.`;

export function parseWeights(value: string, earlier: ScoreWeights = EQUAL_WEIGHTS): ScoreWeights {
  const pairs = value.split(',').map((pair) => {
    const [, name = '', weight] = /^\s*(\w+)\s*=\s*(\d{1,3}(?:\.\d+)?)\s*$/.exec(pair.toLowerCase()) ?? [];
    if (!WEIGHT_NAMES.includes(name)) throw new InvalidArgumentError(WEIGHTS_HELP);
    return [name, Number(weight)];
  });
  return { ...earlier, ...Object.fromEntries(pairs) };
}

/** How trials are run and judged. */
export function addTrialFlags(command: Command, repeatsHelp: string): Command {
  command
    .option('--repeats <n>', repeatsHelp, wholeNumberParser(1, MAX_REPEATS))
    .option('--model <model>', 'the model for trials; give several to test each (default: your usual one)', parseModels)
    .option(
      '--timeout <seconds>',
      `after this a trial is ended and scores zero (default: ${DEFAULT_TIMEOUT_MS / 1000})`,
      parseTimeoutSeconds,
    )
    .option('--allow-tool <tool>', `give every contender one of ${OPTIONAL_TRIAL_TOOLS.join(', ')}`, parseExtraTools)
    .option('--weights <pairs>', `such as truth=3,clarity=0, for ${WEIGHT_NAMES.join(', ')}`, parseWeights)
    .option('--fresh', 'run every trial again, and use no cached one');
  return addJudgeFlags(command);
}

export function addBattleFlags(command: Command): Command {
  return addTrialFlags(
    command,
    `trials of each contender on each task (default: up to ${DEFAULT_REPEATS}, fewer once the result is clear)`,
  )
    .option('--pairwise', "with no winner, have the judge compare the two leaders' work side by side")
    .option('--no-baseline', 'leave out the contender with no skill')
    .addOption(new Option('--install', 'install the winner, and back up what it replaces').conflicts('dryRun'))
    .option('-y, --yes', 'run without asking');
}

/** Only the settings that were given, to override the defaults or those of a stored battle. */
export function toBattleSettings(flags: BattleFlags): Partial<BattleSettings> {
  const { repeats, model, timeout, allowTool, judge, judgeCommand } = flags;
  return {
    ...(repeats && { repeats, stopEarly: false }),
    ...(model && { models: model }),
    ...(timeout && { timeoutMs: timeout * 1000 }),
    ...(allowTool && { tools: allowTool.toSorted() }),
    ...(flags.pairwise && { pairwise: true }),
    ...(flags.weights && { weights: flags.weights }),
    ...((judge ?? judgeCommand) !== undefined && { judging: { judge, judgeCommand } }),
  };
}
