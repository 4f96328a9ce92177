import path from 'node:path';
import { escapeRegExp } from '../../core/base/pattern.ts';
import { shortId } from '../../core/domain/invocation.ts';
import { isWithin } from '../../core/system/paths.ts';
import {
  type ErasedRunIds,
  eraseExecution,
  listExecutionTurns,
  truncateWriteAheadLog,
} from '../../engine/store/erase.ts';
import { eraseProject, listProjectsUnder, listProjectTurns } from '../../engine/store/erase-project.ts';
import { deleteReports, eraseDraftedTasks, eraseInBackups } from '../../engine/store/stored-text/erase-files.ts';
import { createQuoteTests } from '../../engine/store/stored-text/quotes.ts';
import { removeAllCopies } from '../../engine/store/stored-text/unpacked-copies.ts';
import type { Workspace } from '../../engine/store/workspace.ts';

export type ForgetRequest =
  | { readonly kind: 'execution'; readonly id: string }
  /** With `always`, later sessions in the project are not stored either. */
  | { readonly kind: 'project'; readonly folder: string; readonly always: boolean };

export interface ForgetResult {
  readonly executions: ErasedRunIds;
  /** Reports that quoted them, now deleted. */
  readonly reports: readonly string[];
  /** A message for each file that may still hold their text. */
  readonly problems: readonly string[];
}

function createIdTest(executions: ErasedRunIds): (text: string) => boolean {
  const ids = new Set(executions.map(shortId));
  return (text) => (text.match(/[\da-f]{8,}/g) ?? []).some((id) => ids.has(shortId(id)));
}

/** Finds a folder as it is, below `~`, and escaped for JSON or a page. */
function createFolderTest(home: string, folder: string): (text: string) => boolean {
  const below = folder !== home && isWithin(home, folder) ? [path.join('~', path.relative(home, folder))] : [];
  const spellings = [folder, ...below].flatMap((each) => [each, JSON.stringify(each).slice(1, -1)]);
  const patterns = spellings.map((each) => escapeRegExp(each).replace(/[&<>"']/g, '(?:&#?\\w+;|$&)'));
  const pattern = new RegExp(`(?:${patterns.join('|')})(?![\\w-])`);
  return (text) => pattern.test(text);
}

function forgetExecution({ store, paths, now }: Workspace, id: string): ForgetResult {
  const turns = listExecutionTurns(store, id);
  const { hasPhrase, hasUserWords } = createQuoteTests(store, turns, [id]);
  const executions = eraseExecution(store, id, now());
  const [namesAny, namesIt] = [createIdTest([id, ...executions]), createIdTest([id])];
  const problems = [
    ...eraseInBackups(store, (backup) => eraseExecution(backup, id, now())),
    ...eraseDraftedTasks(paths.state, (short) => short === shortId(id), { keepConfirmed: false }),
  ];
  const reports = deleteReports(paths.state, (text, { erased, holds }) => {
    if (erased === 'by task') return false;
    // Once retention has erased a run, nothing tells a report that quotes it from one that only names it.
    if (namesIt(text) && (erased === 'if named' || turns.length === 0)) return true;
    return (namesAny(text) && hasPhrase(text)) || (holds === 'history' && hasUserWords(text));
  });
  return { executions, reports, problems };
}

function forgetProject({ store, paths }: Workspace, folder: string, until: number): ForgetResult {
  const { hasUserWords } = createQuoteTests(store, listProjectTurns(store, listProjectsUnder(store, folder)), []);
  const executions = eraseProject(store, folder, until);
  const [namesRun, namesFolder] = [createIdTest(executions), createFolderTest(paths.home, folder)];
  const reports = deleteReports(
    paths.state,
    (text, { erased }) =>
      namesFolder(text) || (erased !== 'by task' && namesRun(text)) || (!erased && hasUserWords(text)),
  );
  const problems = [
    ...eraseInBackups(store, (backup) => eraseProject(backup, folder, until)),
    ...eraseDraftedTasks(paths.state, namesRun, { keepConfirmed: false }),
  ];
  return { executions, reports, problems };
}

export function forget(workspace: Workspace, what: ForgetRequest): ForgetResult {
  const { store, paths, now } = workspace;
  removeAllCopies(paths.state);
  // Files are found by what the database says, so it commits last: a `forget` that was killed can be run again.
  const result = store.write(() =>
    what.kind === 'execution'
      ? forgetExecution(workspace, what.id)
      : forgetProject(workspace, what.folder, what.always ? Number.MAX_SAFE_INTEGER : now()),
  );
  if (truncateWriteAheadLog(store)) return result;
  const busy = 'Another skill-health is running. Until it ends, the erased text may remain in history.db-wal.';
  return { ...result, problems: [...result.problems, busy] };
}
