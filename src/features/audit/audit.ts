import { errorMessage } from '../../core/base/user-error.ts';
import { failAudit, finishAudit, startAudit } from '../../engine/store/audits.ts';
import { tryLock, withLock } from '../../engine/store/lock.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { type BuildAuditOptions, buildAudit } from './build-audit.ts';
import { hideStateFromGit } from './hide-state.ts';
import { findLatestReports, writeAuditReports } from './report-files.ts';
import { removeAuditNotice, writeAuditNotice } from './session-notice.ts';
import { auditLockFile, isAuditDue } from './status.ts';
import type { AuditResult } from './types.ts';

export interface AuditOptions extends BuildAuditOptions {
  /** A person will see the findings now, so their next session need not mention them. */
  readonly seen?: boolean;
}

async function auditAndRecord(workspace: Workspace, options: AuditOptions): Promise<AuditResult> {
  const { store, paths, now } = workspace;
  const id = startAudit(store, now());
  try {
    if (options.due) hideStateFromGit(paths);
    const audit = await buildAudit(workspace, options);
    const reports = writeAuditReports(paths, audit);
    if (options.seen) removeAuditNotice(paths);
    else writeAuditNotice(paths, audit, reports);
    // Done last, so that an audit that crashes is still due and its findings are still new.
    finishAudit(store, id, now(), [...audit.findings, ...audit.dismissed, ...audit.unchecked]);
    return { ran: true, audit, reports };
  } catch (error) {
    failAudit(store, id, now(), errorMessage(error));
    throw error;
  }
}

/** Audits the stored history, so import new history first. Only one audit runs at a time: without `due`, this waits. */
export async function runAudit(workspace: Workspace, options: AuditOptions = {}): Promise<AuditResult> {
  const lock = auditLockFile(workspace.paths);
  const onWait = (): void => options.report?.('Waiting for another audit to finish');
  if (!options.due) return withLock(lock, () => auditAndRecord(workspace, options), onWait);
  const release = tryLock(lock);
  if (release === null) return { ran: false, why: 'running', reports: findLatestReports(workspace.paths) };
  try {
    if (isAuditDue(workspace)) return await auditAndRecord(workspace, options);
    return { ran: false, why: 'not-due', reports: findLatestReports(workspace.paths) };
  } finally {
    release();
  }
}
