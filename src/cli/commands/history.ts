import type { Command } from 'commander';
import { nameAgent } from '../../agents/registry/agents.ts';
import { describePeriod, toPeriod } from '../../core/base/time.ts';
import { withFolderRevisions } from '../../core/domain/folder-version.ts';
import { displayPath, toSingleLine } from '../../core/text/terminal.ts';
import { listOwnInvocations } from '../../engine/catalog/identity/own-records.ts';
import { resolveSkill } from '../../engine/catalog/resolve-skill.ts';
import { listFolderVersions } from '../../engine/catalog/versions/record-versions.ts';
import { listInvocations } from '../../engine/store/invocations.ts';
import { type HistoryFilter, listRuns } from '../../features/history/list-runs.ts';
import { renderHistory } from '../../features/history/view/history.ts';
import { toInvocationJson } from '../../features/history/view/json.ts';
import { paths, terminal } from '../environment.ts';
import { createAgentOption } from '../flags/agent.ts';
import { wholeNumberParser } from '../flags/parsers.ts';
import { addPeriodFlags } from '../flags/period.ts';
import { pointOutNamesakes } from '../steps/point-out-namesakes.ts';
import { openWorkspaceToRead } from '../steps/sync-history.ts';
import { print, printJson } from '../terminal/output.ts';

const DEFAULT_LIMIT = 30;

export function define(command: Command): void {
  addPeriodFlags(command, 'only runs')
    .description('list runs with their outcome and request, newest first')
    .argument('[skill]', 'only those of this skill')
    .addOption(createAgentOption("only this agent's runs"))
    .option('--trouble', 'only runs that had trouble, with what went wrong')
    .option(
      '--limit <count>',
      `how many to list (default: ${DEFAULT_LIMIT}, and all with --json)`,
      wholeNumberParser(1),
    )
    .option('--json', 'print the result as JSON')
    .action(async (typed: string | undefined, flags: HistoryFilter & { json?: true }) => {
      const period = toPeriod(flags);
      const workspace = await openWorkspaceToRead();
      const target = typed === undefined ? undefined : await resolveSkill(workspace, typed);
      const skill = target?.name;
      const invocations = target ? listOwnInvocations(workspace.store, target) : listInvocations(workspace.store);
      // Scripts get the body's id, which is the same with and without a skill's name, and on a team's server.
      const versions = target && !flags.json ? listFolderVersions(workspace.store, target) : [];
      const limit = flags.limit ?? (flags.json ? undefined : DEFAULT_LIMIT);
      const list = listRuns(workspace, withFolderRevisions(versions, invocations), {
        ...period,
        trouble: flags.trouble,
        agent: flags.agent,
        limit,
      });
      const { prices } = workspace.config;
      if (flags.json) printJson(list.runs.map((run) => toInvocationJson(run, prices)));
      else if (list.matching > 0 || list.stored) print(renderHistory(terminal, list, prices));
      else if (invocations.length > 0)
        print(
          `No ${flags.trouble ? 'stored runs' : 'runs'}${flags.agent ? ` in ${nameAgent(flags.agent)}` : ''} ${describePeriod(period) || 'to look at'}.`,
        );
      else if (skill !== undefined)
        print(`${toSingleLine(skill)} has no run in the history. To see why that may be: skill-health usage`);
      else
        print(
          `No run of a skill is in ${displayPath(terminal, paths.transcripts)} or ${displayPath(terminal, paths.telemetry)} yet.\nTo see a report on made-up skills: skill-health demo`,
        );
      if (target && !flags.json) pointOutNamesakes(workspace.store, target);
    });
}
