import type { Command } from 'commander';
import { type RetireOptions, retireSkills } from '../../features/usage/retire/retire.ts';
import { listOutcomeWarnings, renderRetired, retirementOutcomesJson } from '../../features/usage/view/retirement.ts';
import { terminal } from '../environment.ts';
import { openSyncedWorkspace } from '../steps/sync-history.ts';
import { print, printJson, warn } from '../terminal/output.ts';

interface Flags extends RetireOptions {
  readonly json?: boolean;
}

export function define(command: Command): void {
  command
    .description('switch skills off, deleting nothing; restore undoes it')
    .argument('<skill...>', "a skill's name, the path of one copy, or a plugin's id")
    .option('--plugin', 'switch off the whole plugin that the skill comes with')
    .option('--all-copies', 'switch off every copy that has this name')
    .option('--dry-run', 'show the change and the warnings, and change nothing')
    .option('--json', 'print the result as JSON')
    .action(async (typed: string[], flags: Flags) => {
      const outcomes = await retireSkills(await openSyncedWorkspace(), typed, flags);
      for (const warning of listOutcomeWarnings(outcomes)) warn(warning);
      if (flags.json) printJson(retirementOutcomesJson(outcomes, typed.length));
      else print(renderRetired(terminal, outcomes, flags.dryRun ?? false));
    });
}
