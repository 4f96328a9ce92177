import type { Command } from 'commander';
import { formatIsoTime } from '../../core/base/time.ts';
import { MAX_TURNS, type RunSpan } from '../../core/domain/execution.ts';
import { findAllIncidents } from '../../engine/incidents/stored-incidents.ts';
import { loadExecution } from '../../engine/store/executions.ts';
import { loadRunSummaries } from '../../features/diagnose/run-summaries.ts';
import { findInvocation } from '../../features/history/find-invocation.ts';
import { renderExecution } from '../../features/history/view/execution.ts';
import { toInvocationJson } from '../../features/history/view/json.ts';
import { terminal } from '../environment.ts';
import { wholeNumberParser } from '../flags/parsers.ts';
import { openWorkspaceToRead } from '../steps/sync-history.ts';
import { print, printJson } from '../terminal/output.ts';

const parseRunSpan = (value: string): RunSpan => (value === 'auto' ? value : wholeNumberParser(1, MAX_TURNS)(value));

export function define(command: Command): void {
  command
    .description('print what happened in one run, with its incidents marked')
    .argument('<id>', 'an id from history or assess, or its first digits')
    .option(
      '--turns <count>',
      'how many user turns to span, or auto for the whole job (default: auto, and 1 with --json)',
      parseRunSpan,
    )
    .option('--full', 'print all that is stored of each tool call and its output')
    .option('--json', 'print the result as JSON')
    .action(async (id: string, flags: { turns?: RunSpan; full?: true; json?: true }) => {
      const { store, now, config } = await openWorkspaceToRead();
      const invocation = findInvocation(store, id);
      const turns = flags.turns ?? (flags.json ? 1 : 'auto');
      const loaded = loadExecution(store, invocation.id, { turns, now: now() });
      const execution = loaded && { ...loaded, ...findAllIncidents(store, loaded, turns) };
      if (!flags.json) print(renderExecution(terminal, invocation, execution, flags.full ?? false));
      else
        printJson({
          ...toInvocationJson(
            { invocation, summary: loadRunSummaries({ store, now }, [invocation]).get(invocation.id) ?? null },
            config.prices,
          ),
          execution: execution && { ...execution, at: formatIsoTime(execution.at) },
        });
    });
}
