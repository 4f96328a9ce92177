import type { Command } from 'commander';
import { formatIsoTime } from '../../core/base/time.ts';
import { recordOwnSkillFolders } from '../../engine/catalog/versions/record-versions.ts';
import { measureHookSilence } from '../../engine/store/hook-lines.ts';
import { countInvocations, loadHistorySpan } from '../../engine/store/invocations.ts';
import { listUnreadableSources } from '../../engine/store/sources.ts';
import { openWorkspace } from '../../engine/store/workspace.ts';
import { renderSync, type SyncReport } from '../../features/history/view/sync.ts';
import { paths, terminal } from '../environment.ts';
import { catchUpWithProgress, warnIfHooksMissedUses } from '../steps/sync-history.ts';
import { print, printJson } from '../terminal/output.ts';

export function define(command: Command): void {
  command
    .description('read new telemetry and transcripts into the database, as every other command does first')
    .option('--json', 'print the result as JSON')
    .action(async (flags: { json?: true }) => {
      const workspace = await openWorkspace(paths);
      const { store } = workspace;
      const before = countInvocations(store);
      const { transcripts, folders, changedFiles, problems } = await catchUpWithProgress(workspace);
      await recordOwnSkillFolders(workspace);
      const { invocations, captured } = countInvocations(store);
      const { from, to, sessions } = loadHistorySpan(store);
      const { lastLineAt, missed } = measureHookSilence(store);
      const iso = (at: number | null): string | null => (at === null ? null : formatIsoTime(at));
      const report: SyncReport = {
        transcripts,
        changedFiles,
        added: invocations - before.invocations,
        invocations,
        captured,
        observed: { from: iso(from), to: iso(to), sessions },
        hooks: { lastLineAt: iso(lastLineAt), missed },
        unreadable: listUnreadableSources(store),
        problems,
        places: { transcripts: paths.transcripts, telemetry: paths.telemetry, database: paths.database },
      };
      const warned = await warnIfHooksMissedUses(workspace);
      if (flags.json) printJson(report);
      else print(renderSync(terminal, warned ? { ...report, hooks: { ...report.hooks, missed: 0 } } : report, folders));
    });
}
