import type { Command } from 'commander';
import type { WatchEvent } from '../../features/watch/events.ts';
import { renderWatchEvent } from '../../features/watch/view/events.ts';
import { runWatcher } from '../../features/watch/watcher.ts';
import { paths, stderrTerminal, terminal } from '../environment.ts';
import { openSyncedWorkspace } from '../steps/sync-history.ts';
import { note, print } from '../terminal/output.ts';

/** A first import can take longer than anyone waits after Ctrl-C. It is stored batch by batch, so it may be cut off. */
const STOP_WITHIN_MS = 4000;

function tell(event: WatchEvent): void {
  if (event.kind === 'problem' || event.kind === 'audit-failed')
    note(renderWatchEvent(stderrTerminal, event, Date.now()));
  else print(renderWatchEvent(terminal, event, Date.now()));
}

async function run({ dryRun }: { readonly dryRun?: boolean }): Promise<void> {
  if (dryRun) {
    print('Would store each run as it ends, which is free, and audit when one is due.');
    // Loaded only here, so that a watcher does not hold the audit's code in memory.
    return (await import('../steps/audit-dry-run.ts')).printAuditDryRun(await openSyncedWorkspace(), {});
  }
  const stopping = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => {
      stopping.abort();
      setTimeout(() => process.exit(0), STOP_WITHIN_MS).unref();
    });
  }
  await runWatcher(paths, { signal: stopping.signal, tell });
  // Writing to a terminal that has closed fails, which is not a failure of the watcher.
  process.exitCode = 0;
}

export function define(command: Command): void {
  command
    .description('keep running: store each run as it ends, and audit when one is due')
    .option('--dry-run', 'show the plan and its estimated cost, and spend nothing')
    .action(run);
}
