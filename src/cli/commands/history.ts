import type { Command } from 'commander';
import { displayPath, toSingleLine } from '../../core/text/terminal.ts';
import { listOwnInvocations } from '../../engine/catalog/identity/own-records.ts';
import { resolveSkill } from '../../engine/catalog/resolve-skill.ts';
import { listInvocations } from '../../engine/store/invocations.ts';
import { renderHistory, toInvocationJson } from '../../features/history/view/history.ts';
import { paths, terminal } from '../environment.ts';
import { wholeNumberParser } from '../flags/parsers.ts';
import { pointOutNamesakes } from '../steps/point-out-namesakes.ts';
import { openSyncedWorkspace } from '../steps/sync-history.ts';
import { print, printJson } from '../terminal/output.ts';

const DEFAULT_LIMIT = 30;

export function define(command: Command): void {
  command
    .description('list invocations, newest first')
    .argument('[skill]', 'only those of this skill')
    .option(
      '--limit <count>',
      `how many to list (default: ${DEFAULT_LIMIT}, and all with --json)`,
      wholeNumberParser(1),
    )
    .option('--json', 'print the result as JSON')
    .action(async (typed: string | undefined, flags: { limit?: number; json?: true }) => {
      const workspace = await openSyncedWorkspace();
      const target = typed === undefined ? undefined : await resolveSkill(workspace, typed);
      const skill = target?.name;
      const invocations = target ? listOwnInvocations(workspace.store, target) : listInvocations(workspace.store);
      if (flags.json) printJson(invocations.slice(0, flags.limit).map(toInvocationJson));
      else if (invocations.length > 0) print(renderHistory(terminal, invocations, flags.limit ?? DEFAULT_LIMIT));
      else if (skill !== undefined)
        print(`${toSingleLine(skill)} has not been invoked. skill-usage says why that may be.`);
      else
        print(
          `No invocations in ${displayPath(terminal, paths.transcripts)} or ${displayPath(terminal, paths.telemetry)} yet.`,
        );
      if (target && !flags.json) pointOutNamesakes(workspace.store, target);
    });
}
