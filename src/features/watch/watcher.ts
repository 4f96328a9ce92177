import { watch as watchFile } from 'chokidar';
import { pluralize } from '../../core/base/strings.ts';
import { type Clock, MINUTE } from '../../core/base/time.ts';
import { describeError, errorMessage, UserError } from '../../core/base/user-error.ts';
import type { Paths } from '../../core/system/paths.ts';
import { countInvocations } from '../../engine/store/invocations.ts';
import { explainStoreError } from '../../engine/store/store.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { getAuditStatus } from '../audit/status.ts';
import { runAuditProcess } from './audit-process.ts';
import { AUDIT_RETRY_MS, type WatchEvent } from './events.ts';
import { createSessionPoller } from './session-poller.ts';
import { lockWatcher, openWatchState, watchStateStamp } from './state.ts';

interface AuditRunner {
  /** Does not wait for the audit. */
  startIfDue(workspace: Workspace): void;
  /** Lets a failed audit be tried again at once. */
  resetRetryDelay(): void;
  finished(): Promise<void>;
}

function createAuditRunner(signal: AbortSignal, tell: (event: WatchEvent) => void): AuditRunner {
  let running: Promise<void> | null = null;
  let failedAt = Number.NEGATIVE_INFINITY;

  const run = async ({ paths, now }: Workspace): Promise<void> => {
    tell({ kind: 'auditing' });
    const outcome = await runAuditProcess(paths, signal).catch(
      (error): WatchEvent => ({ kind: 'audit-failed', message: errorMessage(error) }),
    );
    if (outcome?.kind === 'audit-failed') failedAt = now();
    if (outcome) tell(outcome);
    running = null;
  };
  return {
    startIfDue(workspace) {
      if (running || signal.aborted || Math.abs(workspace.now() - failedAt) < AUDIT_RETRY_MS) return;
      const status = getAuditStatus(workspace);
      if (status.due && !status.running) running = run(workspace);
    },
    resetRetryDelay() {
      failedAt = Number.NEGATIVE_INFINITY;
    },
    finished: async () => void (await running),
  };
}

/** How often the telemetry, the config and the followed sessions are polled. */
const POLL_MS = 2000;
/** How often all transcripts are scanned and the audit's schedule is checked. */
const SWEEP_MS = MINUTE;
/** Lets a burst of hook lines be read as one. */
const DEBOUNCE_MS = 200;

export interface WatchOptions {
  /** Stops the watcher and its audit. */
  readonly signal: AbortSignal;
  readonly tell: (event: WatchEvent) => void;
  readonly now?: Clock;
}

/** Runs until the signal. It throws only if it cannot start: later errors are reported, and it continues. */
export async function runWatcher(paths: Paths, { signal, tell, now = Date.now }: WatchOptions): Promise<void> {
  let auditTimeHasCome = false;
  let wake = (): void => {};
  let isWakePending = false;
  const wakeSoon = (): void => {
    if (isWakePending) return;
    isWakePending = true;
    setTimeout(() => wake(), DEBOUNCE_MS);
  };
  const onTime = (): void => {
    auditTimeHasCome = true;
    wakeSoon();
  };

  let state = await openWatchState(paths, now, onTime);
  let stamp = watchStateStamp(paths);
  const firstLock = lockWatcher(paths);
  if (firstLock === null) {
    state.close();
    throw new UserError(`Another watcher is running for ${paths.state}.`, 'Leave that one running, or stop it first.');
  }

  const locks = [firstLock];
  const reported = new Set<string>();
  const reportOnce = (message: string): void => {
    if (!reported.has(message)) tell({ kind: 'problem', message });
    reported.add(message);
  };
  const runAndReportErrors = async (work: () => unknown): Promise<void> => {
    try {
      await work();
    } catch (error) {
      const { message, fix } = describeError(explainStoreError(error, paths.database));
      reportOnce(`${message} ${fix}`);
    }
  };

  const auditor = createAuditRunner(signal, tell);
  const pollSessions = createSessionPoller();
  let known: number | null = null;
  const ingest = async (sweeping: boolean): Promise<void> => {
    const { store } = state.workspace;
    known ??= countInvocations(store).invocations;
    const caughtUp = await pollSessions(state.workspace, sweeping);
    for (const problem of caughtUp?.problems ?? []) reportOnce(problem);
    if (!caughtUp?.changedFiles) return;
    for (const [file, lines] of caughtUp.unreadable)
      reportOnce(`Skipped ${pluralize(lines, 'unreadable line')} in ${file}.`);
    const { invocations } = countInvocations(store);
    if (invocations > known) tell({ kind: 'stored', invocations: invocations - known });
    known = invocations;
  };
  const reload = async (): Promise<void> => {
    stamp = watchStateStamp(paths);
    reported.clear();
    const fresh = await openWatchState(paths, now, onTime);
    state.close();
    [state, stamp, auditTimeHasCome] = [fresh, watchStateStamp(paths), true];
    // Deleting the state folder takes the lock's file with it.
    const lock = lockWatcher(paths);
    if (lock) locks.push(lock);
    auditor.resetRetryDelay();
    tell({ kind: 'reloaded', cron: fresh.cron, nextAuditAt: fresh.nextAuditAt });
  };

  // Events only make it quicker. The regular poll finds a file that was missing or rotated, whatever chokidar saw.
  const telemetry = watchFile(paths.telemetry, { ignoreInitial: true, depth: 0 })
    .on('all', wakeSoon)
    .on('error', (error) => reportOnce(`Cannot watch ${paths.telemetry}, so it is polled: ${errorMessage(error)}`));
  signal.addEventListener('abort', () => wake());
  tell({ kind: 'watching', telemetry: paths.telemetry, cron: state.cron, nextAuditAt: state.nextAuditAt });

  for (let sweptAt = Number.NEGATIVE_INFINITY; !signal.aborted; ) {
    isWakePending = false;
    // By the wall clock, so that waking from sleep and a change of the clock bring a sweep at once.
    const sweeping = Math.abs(now() - sweptAt) >= SWEEP_MS;
    if (sweeping) sweptAt = now();
    if (watchStateStamp(paths) !== stamp) await runAndReportErrors(reload);
    await runAndReportErrors(() => ingest(sweeping));
    if (sweeping || auditTimeHasCome) {
      auditTimeHasCome = false;
      await runAndReportErrors(() => auditor.startIfDue(state.workspace));
    }
    if (signal.aborted) break;
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      wake = resolve;
      timer = setTimeout(resolve, isWakePending ? DEBOUNCE_MS : POLL_MS);
    });
    clearTimeout(timer);
  }
  await Promise.all([auditor.finished(), telemetry.close()]);
  state.close();
  for (const release of locks) release();
}
