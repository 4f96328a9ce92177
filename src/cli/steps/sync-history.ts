import { pluralize } from '../../core/base/strings.ts';
import { type CatchUpResult, catchUp } from '../../engine/ingest/catch-up.ts';
import { measureHookSilence } from '../../engine/store/hook-lines.ts';
import { openWorkspace, type Workspace } from '../../engine/store/workspace.ts';
import { listCatchUpWarnings, openIfReadOnly } from '../../library/host.ts';
import { paths } from '../environment.ts';
import { warn } from '../terminal/output.ts';
import { withProgress } from '../terminal/progress.ts';

const MEGABYTE = 1024 * 1024;
/** Less than this is read too quickly to need a progress message. */
const PROGRESS_FROM_BYTES = 10 * MEGABYTE;
const MAX_WARNINGS = 5;

/** Reads what is new, and warns about whatever could not be read. `quiet` leaves out progress and single bad lines. */
export async function catchUpWithProgress(workspace: Workspace, quiet: boolean = false): Promise<CatchUpResult> {
  const read = (report: (text: string) => void): Promise<CatchUpResult> =>
    catchUp(workspace, {
      onProgress(done, total, agent) {
        const megabytes = `${Math.round(done / MEGABYTE)} of ${Math.round(total / MEGABYTE)} MB`;
        if (total >= PROGRESS_FROM_BYTES) report(`Reading ${agent}'s history: ${megabytes}`);
      },
    });
  const result = await (quiet ? read(() => {}) : withProgress(read));

  if (result.clockWarning) warn(result.clockWarning);
  const warnings = listCatchUpWarnings(result, quiet);
  for (const warning of warnings.slice(0, MAX_WARNINGS)) warn(warning);
  if (warnings.length > MAX_WARNINGS)
    warn(`${pluralize(warnings.length - MAX_WARNINGS, 'more file')} had problems. Run skill-health sync to list them.`);
  return result;
}

/** Opens the user's workspace and reads what is new in the telemetry and the transcripts. */
export async function openSyncedWorkspace({ quiet = false }: { readonly quiet?: boolean } = {}): Promise<Workspace> {
  const workspace = await openWorkspace(paths);
  await catchUpWithProgress(workspace, quiet);
  return workspace;
}

/** For a command that only reads: where the state cannot be written, it still answers from what is stored. */
export async function openWorkspaceToRead(options: { readonly quiet?: boolean } = {}): Promise<Workspace> {
  return (await openIfReadOnly(paths, warn)) ?? openSyncedWorkspace(options);
}

/** Warns when transcripts show uses that the installed hooks should have logged. Returns whether it warned. */
export async function warnIfHooksMissedUses({ store }: Workspace): Promise<boolean> {
  const installedAt = (await import('../../agents/claude/hooks/install.ts')).recorderInstalledAt(paths);
  const missed = installedAt === null ? 0 : measureHookSilence(store, installedAt).missed;
  const uses = pluralize(missed, 'use');
  if (missed > 0) warn(`The hooks missed the last ${uses}, counted here from transcripts. Run skill-health doctor.`);
  return missed > 0;
}
