import fs from 'node:fs';
import path from 'node:path';
import { escapeRegExp } from '../../core/base/pattern.ts';
import { shortId } from '../../core/domain/invocation.ts';
import { type ErasedRunIds, eraseExecution, eraseProject, truncateWriteAheadLog } from '../../engine/store/erase.ts';
import { writeMeta } from '../../engine/store/meta.ts';
import { forgetOptimizations } from '../../engine/store/optimizations.ts';
import type { Workspace } from '../../engine/store/workspace.ts';

export type ForgetRequest =
  | { readonly kind: 'execution'; readonly id: string }
  /** With `always`, later sessions in the project are not stored either. */
  | { readonly kind: 'project'; readonly folder: string; readonly always: boolean };

export interface ForgetResult {
  readonly executions: ErasedRunIds;
  /** Reports that quoted them, now deleted. */
  readonly reports: readonly string[];
  /** False when another process kept the database's log from being emptied. */
  readonly scrubbed: boolean;
}

/** Returns a test of whether a text names one of these executions, or this folder. */
function createMentionTest(executions: ErasedRunIds, folder: string | null): (text: string) => boolean {
  const ids = new Set(executions.map(shortId));
  const place = folder === null ? null : new RegExp(`${escapeRegExp(folder)}(?![\\w-])`);
  return (text) => (text.match(/[\da-f]{8,}/g) ?? []).some((id) => ids.has(shortId(id))) || place?.test(text) === true;
}

/** Deletes our reports that pass the test, and those with the same name in another format. */
function deleteReports(state: string, mentions: (text: string) => boolean): string[] {
  const files = ['audits', 'battles', 'optimizations']
    .map((name) => path.join(state, name))
    .filter((folder) => fs.existsSync(folder))
    .flatMap((folder) =>
      fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => path.join(folder, file)),
    )
    .filter((file) => fs.statSync(file, { throwIfNoEntry: false })?.isFile());
  const withoutExtension = (file: string): string => file.slice(0, file.length - path.extname(file).length);
  const mentioning = new Set(files.filter((file) => mentions(fs.readFileSync(file, 'utf8'))).map(withoutExtension));
  const toDelete = files.filter((file) => mentioning.has(withoutExtension(file)));
  for (const file of toDelete) fs.rmSync(file, { force: true });
  return toDelete;
}

export function forget({ store, paths, now }: Workspace, what: ForgetRequest): ForgetResult {
  const executions =
    what.kind === 'execution'
      ? eraseExecution(store, what.id, now())
      : eraseProject(store, what.folder, what.always ? Number.MAX_SAFE_INTEGER : now());
  const folder = what.kind === 'project' ? what.folder : null;
  forgetOptimizations(store, executions, folder);
  // Version 0.1.0 cached parsed suites under this key, and a suite may quote a request.
  writeMeta(store, 'suites', null);
  // A report may still quote an execution that retention has erased.
  const ids = what.kind === 'execution' ? [what.id, ...executions] : executions;
  return {
    executions,
    reports: deleteReports(paths.state, createMentionTest(ids, folder)),
    scrubbed: truncateWriteAheadLog(store),
  };
}
