import { DAY, formatLocalDate, HOUR } from '../../core/base/time.ts';
import { readMeta, writeMeta } from '../store/meta.ts';
import { flagAllSources } from '../store/sources.ts';
import type { Store } from '../store/store.ts';
import type { Workspace } from '../store/workspace.ts';

/** Set while there may be expired text that a quick look would not find. */
const EXPIRED = 'expired-arguments';
/** The cutoff that history was last erased up to, to within an hour. */
const LAST_CUTOFF = 'retention-cutoff';
/** The last time that retention believed, and when it first saw one far ahead of that. */
const [TRUSTED_TIME, JUMPED_TO] = ['retention-time', 'retention-jump'];

/** A clock that is further ahead of the last command is more likely wrong than right, until it has kept going for a day. */
const MAX_TRUSTED_JUMP = 180 * DAY;

function readTime(store: Store, key: string): number {
  return Number(readMeta(store, key));
}

/** The clock's time, or the last one that was believed while the clock is in doubt. */
function findTrustedTime(store: Store, now: number): number {
  const trusted = readTime(store, TRUSTED_TIME);
  if (trusted === 0 || now - trusted <= MAX_TRUSTED_JUMP) return now;
  const sinceJump = now - readTime(store, JUMPED_TO);
  return sinceJump >= DAY && sinceJump <= MAX_TRUSTED_JUMP ? now : trusted;
}

/** Executions that started before this time are not kept. */
export function retentionCutoff({ config, store, now }: Workspace): number {
  const days = config.retention.executionDays;
  return days === null ? 0 : Math.max(0, findTrustedTime(store, now()) - days * DAY);
}

/**
 * Flags that expired runs were read. Call it in their transaction, so that their arguments are erased even after a
 * kill.
 */
export function flagExpiredRuns(store: Store): void {
  writeMeta(store, EXPIRED, 'yes');
}

/** Returns a warning while the clock is in doubt. */
function noteClock(store: Store, now: number): string | null {
  const trusted = findTrustedTime(store, now);
  if (trusted === now) {
    if (Math.abs(now - readTime(store, TRUSTED_TIME)) > HOUR) writeMeta(store, TRUSTED_TIME, String(now));
    if (readMeta(store, JUMPED_TO) !== null) writeMeta(store, JUMPED_TO, null);
    return null;
  }
  if (Math.abs(now - readTime(store, JUMPED_TO)) > DAY) writeMeta(store, JUMPED_TO, String(now));
  const dates = `The clock says ${formatLocalDate(now)}, and said ${formatLocalDate(trusted)} the last time.`;
  return `${dates} In case it is wrong, retention erases nothing more for a day.`;
}

/**
 * Call it before files are read. When the cutoff has moved back, because a typo or the clock was put right, it has all
 * transcripts read again, which brings back what was erased too early. Returns a warning about the clock.
 */
export function prepareRetention(workspace: Workspace): string | null {
  const { store, config, now } = workspace;
  const warning = config.retention.executionDays === null ? null : noteClock(store, now());
  const cutoff = retentionCutoff(workspace);
  const moved = cutoff - readTime(store, LAST_CUTOFF);
  if (Math.abs(moved) <= HOUR) return warning;
  store.write(() => {
    (moved < 0 ? flagAllSources : flagExpiredRuns)(store);
    writeMeta(store, LAST_CUTOFF, String(cutoff));
    if (cutoff === 0) writeMeta(store, TRUSTED_TIME, null);
  });
  return warning;
}

/**
 * Call it after all files are read: a forked skill's revision is found from its arguments, and its two files come in
 * any order. Returns a message for each file that could not be changed.
 */
export async function applyRetention(workspace: Workspace): Promise<string[]> {
  const { store, paths } = workspace;
  const cutoff = retentionCutoff(workspace);
  if (cutoff === 0) return [];
  const { holdsHistoryBefore } = await import('../store/stored-text/erase-rows.ts');
  (await import('../store/folder-versions.ts')).eraseFilesReplacedBefore(store, cutoff);
  if (readMeta(store, EXPIRED) === null && !holdsHistoryBefore(store, cutoff)) return [];
  const [{ eraseBefore }, { eraseDraftedTasks, eraseInBackups }] = await Promise.all([
    import('../store/erase.ts'),
    import('../store/stored-text/erase-files.ts'),
  ]);
  const expired = store.statement(`select 1 from attempts where id >= @id and id < @id || '~' and at < @cutoff`);
  // The database commits last, so that after a kill the next command does all of it again.
  return store.write(() => {
    eraseBefore(store, cutoff);
    writeMeta(store, EXPIRED, null);
    return [
      ...eraseInBackups(store, (backup) => eraseBefore(backup, cutoff)),
      ...eraseDraftedTasks(paths.state, (id) => expired.get({ id, cutoff }) !== undefined, { keepConfirmed: true }),
    ];
  });
}
