import type { Command } from 'commander';
import { openWorkspace } from '../../engine/store/workspace.ts';
import { listRetirements } from '../../features/usage/retire/record.ts';
import { restoreSkill } from '../../features/usage/retire/restore.ts';
import {
  renderRestored,
  renderRetirements,
  retirementJson,
  retirementOutcomeJson,
} from '../../features/usage/view/retirement.ts';
import { paths, terminal } from '../environment.ts';
import { print, printJson, warn } from '../terminal/output.ts';

function printRetiredSkills(json: boolean | undefined): void {
  const retirements = listRetirements(paths);
  if (json) printJson(retirements.map(retirementJson));
  else print(renderRetirements(terminal, retirements));
}

export function define(command: Command): void {
  command
    .description('bring back a retired skill, or list what is retired')
    .argument('[skill]', "a skill's name, the path of one copy, or a plugin's id")
    .option('--json', 'print the result as JSON')
    .action(async (typed: string | undefined, { json }: { readonly json?: boolean }) => {
      if (typed === undefined) return printRetiredSkills(json);
      const outcome = await restoreSkill(await openWorkspace(paths), typed);
      for (const warning of outcome.warnings) warn(warning);
      if (json) printJson(retirementOutcomeJson(outcome));
      else print(renderRestored(terminal, outcome));
    });
}
