import type { Command } from 'commander';
import type { RetirementOutcome } from '../../core/domain/retirement.ts';
import { openWorkspace } from '../../engine/store/workspace.ts';
import { listRetirements } from '../../features/usage/retire/record.ts';
import { restoreSkill } from '../../features/usage/retire/restore.ts';
import {
  listOutcomeWarnings,
  renderRestored,
  renderRetirements,
  retirementJson,
  retirementOutcomesJson,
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
    .description('bring back retired skills, or list what is retired')
    .argument('[skill...]', "a skill's name, the path of one copy, or a plugin's id")
    .option('--json', 'print the result as JSON')
    .action(async (typed: string[], { json }: { readonly json?: boolean }) => {
      if (typed.length === 0) return printRetiredSkills(json);
      const workspace = await openWorkspace(paths);
      const outcomes: RetirementOutcome[] = [];
      try {
        for (const each of typed) outcomes.push(await restoreSkill(workspace, each));
      } finally {
        // Those before a mistyped name have been restored, and the user must hear of it.
        for (const warning of listOutcomeWarnings(outcomes)) warn(warning);
        if (!json) for (const outcome of outcomes) print(renderRestored(terminal, outcome));
        else if (outcomes.length > 0) printJson(retirementOutcomesJson(outcomes, typed.length));
      }
    });
}
