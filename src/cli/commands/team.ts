import type { Command } from 'commander';
import { parseTeamUrl } from '../../features/team/address.ts';
import { pushJson, renderPush } from '../../features/team/view/push.ts';
import { paths, terminal } from '../environment.ts';
import { openSyncedWorkspace } from '../steps/sync-history.ts';
import { print, printJson } from '../terminal/output.ts';
import { withProgress } from '../terminal/progress.ts';

async function push({ dryRun, json }: { readonly dryRun?: boolean; readonly json?: boolean }): Promise<void> {
  const address = dryRun ? null : parseTeamUrl(paths);
  const { previewPush, pushToTeam } = await import('../../features/team/push.ts');
  const workspace = await openSyncedWorkspace();
  const result = await withProgress(async (report) =>
    address === null ? previewPush(workspace) : pushToTeam(workspace, address, report),
  );
  if (json) printJson(pushJson(result));
  else print(renderPush(terminal, result));
}

export function define(command: Command): void {
  command.description("share counts and grades with your team's PostgreSQL server").helpCommand(false);
  command
    .command('push')
    .description('send new invocations and grades to SKILL_HEALTH_TEAM_URL, never prompts, quotes or paths')
    .option('--dry-run', 'show what would be sent, and send nothing')
    .option('--json', 'print the result as JSON; with --dry-run, every row')
    .action(push);
}
