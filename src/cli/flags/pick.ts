import { type Command, InvalidArgumentError } from 'commander';
import { MAX_PICK_TASKS, MIN_PICK_TASKS } from '../../features/pick/draft-tasks.ts';
import { MAX_GITHUB_RESULTS } from '../../features/pick/github-search.ts';
import { PROBLEM_CATEGORIES } from '../../features/pick/pick.ts';
import { addBattleFlags, type BattleFlags } from './battle.ts';
import { collectRepeated, wholeNumberParser } from './parsers.ts';
import { addSuiteFlags } from './suite.ts';

/** A flag's value of the form `task=text`, where the task is given by its id or number. */
export interface TaskFlagValue {
  readonly task: string;
  readonly text: string;
}

export interface PickFlags extends BattleFlags {
  readonly problem?: string;
  readonly example?: string;
  readonly goodResult?: string;
  readonly category?: string;
  readonly search?: string | true;
  readonly results: number;
  readonly repos?: string;
  readonly skills?: string;
  readonly trust?: readonly string[];
  readonly leaveOut?: readonly string[];
  readonly draft?: number;
  readonly task?: readonly string[];
  readonly truth?: readonly TaskFlagValue[];
  readonly mustSay?: readonly TaskFlagValue[];
  readonly prompt?: readonly TaskFlagValue[];
  readonly confirm?: readonly string[];
  readonly drop?: readonly string[];
  readonly research?: boolean;
  readonly fit?: boolean;
  readonly resume?: boolean;
  readonly new?: boolean;
}

function parseTaskValue(value: string, earlier: readonly TaskFlagValue[] = []): TaskFlagValue[] {
  const [, task, text] = /^\s*([^=\s]+)\s*=\s*(\S.*)$/s.exec(value) ?? [];
  if (task && text) return [...earlier, { task, text: text.trim() }];
  throw new InvalidArgumentError('Start with the task\'s number or id, as in "1=The total is 42".');
}

function parseList(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...(value.match(/[^\s,]+/g) ?? [])];
}

export function addPickFlags(command: Command): Command {
  const categories = PROBLEM_CATEGORIES.map(({ id }) => id).join(', ');
  command
    .option('--problem <text>', 'what goes wrong with Claude Code')
    .option('--example <text>', 'a case that went badly')
    .option('--good-result <text>', 'what a good result looks like')
    .option('--category <name>', `${categories}, or your own words (default: guessed from the problem)`)
    .option('--search [words]', 'search GitHub for candidates (default words: from the category)')
    .option('--results <n>', 'how many repositories to list', wholeNumberParser(1, MAX_GITHUB_RESULTS), 10)
    .option('--repos <choice>', 'which of them to download: numbers, owner/name, or all')
    .option('--skills <choice>', 'which skills to take from a repository or folder with several: names, or all')
    .option('--trust <names>', 'let these downloaded skills run, or all', parseList)
    .option('--leave-out <names>', 'remove these candidates', parseList)
    .option('--draft <n>', 'have the model draft this many tasks', wholeNumberParser(MIN_PICK_TASKS, MAX_PICK_TASKS))
    .option('--task <prompt>', 'a task of your own (repeatable)', collectRepeated);
  addSuiteFlags(command, "start from a copy of this suite's tasks and assertions")
    .option('--truth <task=fact>', "replace a task's ground truth, which confirms it (repeatable)", parseTaskValue)
    .option(
      '--must-say <task=text>',
      'text that a right answer contains, checked with no judge (repeatable)',
      parseTaskValue,
    )
    .option('--prompt <task=text>', "replace a task's prompt (repeatable)", parseTaskValue)
    .option('--confirm <tasks>', 'confirm tasks that an earlier run showed you: numbers, ids, or all', parseList)
    .option('--drop <tasks>', 'remove these tasks: numbers or ids', parseList)
    .option('--research', 'let the model look up the facts of unconfirmed tasks on the web')
    .option('--no-research', 'do not ask about that')
    .option('--fit', 'if the battle would go over the cap, run the nearest smaller one that fits')
    .option('--resume', "continue this folder's last pick")
    .option('--new', 'start again without asking about an unfinished pick');
  addBattleFlags(command);
  return command.option('--json', "print the battle's result as JSON");
}
