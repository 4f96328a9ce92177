import type { Command } from 'commander';
import { oneLine, shownPath } from '../../core/text/terminal.ts';
import { resolveSkill } from '../../engine/catalog/resolve-skill.ts';
import { invocationJson, renderHistory } from '../../features/history/view/history.ts';
import { listInvocations } from '../../engine/store/invocations.ts';
import { openSyncedWorkspace } from '../steps/sync-history.ts';
import { paths, terminal } from '../environment.ts';
import { wholeNumberParser } from '../flags/parsers.ts';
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
      const skill = typed === undefined ? undefined : (await resolveSkill(workspace, typed)).name;
      const invocations = listInvocations(workspace.store, { skill });
      if (flags.json) printJson(invocations.slice(0, flags.limit).map(invocationJson));
      else if (invocations.length > 0) print(renderHistory(terminal, invocations, flags.limit ?? DEFAULT_LIMIT));
      else if (skill !== undefined) print(`${oneLine(skill)} has not been invoked. skill-usage says why that may be.`);
      else
        print(
          `No invocations in ${shownPath(terminal, paths.transcripts)} or ${shownPath(terminal, paths.telemetry)} yet.`,
        );
    });
}
