import type { Command } from 'commander';
import { findClosestWord } from '../../core/base/closest-word.ts';
import { pluralize } from '../../core/base/strings.ts';
import { UserError } from '../../core/base/user-error.ts';
import { shortId } from '../../core/domain/invocation.ts';
import { resolveUserPath } from '../../core/system/paths.ts';
import { tryRealPath } from '../../core/system/real-folders.ts';
import { displayPath, toSingleLine, wrapText } from '../../core/text/terminal.ts';
import { listProjectsUnder } from '../../engine/store/erase-project.ts';
import { loadForgotten } from '../../engine/store/forgotten.ts';
import { listProjects } from '../../engine/store/invocations.ts';
import type { Workspace } from '../../engine/store/workspace.ts';
import { findInvocation } from '../../features/history/find-invocation.ts';
import { type ForgetRequest, forget } from '../../features/history/forget.ts';
import { listOtherProjectFolders } from '../../features/history/other-folders.ts';
import { paths, terminal } from '../environment.ts';
import { openSyncedWorkspace } from '../steps/sync-history.ts';
import { canAsk, confirm } from '../terminal/ask.ts';
import { print, printJson, warn } from '../terminal/output.ts';

interface Flags {
  readonly project?: string;
  readonly always?: true;
  readonly yes?: true;
  readonly json?: true;
}

function describeOtherFolders(folders: readonly string[]): string {
  const listed = folders.map((folder) => displayPath(terminal, folder)).join(', ');
  return `The same project has sessions stored under ${listed}. To erase those, give each to --project.`;
}

function findWhatToForget(
  workspace: Workspace,
  id: string | undefined,
  flags: Flags,
): { what: ForgetRequest; words: string } {
  const { store } = workspace;
  if (id !== undefined && flags.project === undefined && !flags.always) {
    const found = findInvocation(store, id);
    const words = `the run ${shortId(found.id)} of ${toSingleLine(found.skill)}`;
    return { what: { kind: 'execution', id: found.id }, words };
  }
  if (id !== undefined || !flags.project) {
    throw new UserError('Name one run, or one project.', 'Use forget <id>, or forget --project <folder> [--always].');
  }
  const typed = resolveUserPath(paths, flags.project);
  const real = tryRealPath(typed);
  // Claude Code records the real path, but the typed path may have become a link only after the runs.
  const folder = listProjectsUnder(store, typed).length > 0 ? typed : (real ?? typed);
  const below = listProjectsUnder(store, folder).length;
  if (below === 0 && !(flags.always && real !== null) && !loadForgotten(store).project(folder, 0)) {
    const projects = listProjects(store).map(({ project }) => project);
    const meant = findClosestWord(folder, projects);
    const others = listOtherProjectFolders(workspace, folder);
    const guess = meant ? `Did you mean ${meant}?` : 'history --json shows the project of each run.';
    throw new UserError(
      `Nothing is stored about ${folder}${real === null ? ', and there is no such folder' : ''}.`,
      others.length > 0 ? describeOtherFolders(others) : guess,
    );
  }
  const words = `everything stored about ${displayPath(terminal, folder)}${below > 1 ? ` (${below} working folders)` : ''}`;
  return { what: { kind: 'project', folder, always: flags.always ?? false }, words };
}

export function define(command: Command): void {
  command
    .description("erase one run, or all runs of one project, permanently (Claude Code's own files are not touched)")
    .argument('[id]', 'the run to erase; it still counts as a use')
    .option('--project <folder>', 'erase all that was done in this folder or below it, with its counts of uses')
    .option(
      '--always',
      'with --project: store none of its later sessions either; to end that, forget it again without --always',
    )
    .option('-y, --yes', 'do not ask first')
    .option('--json', 'print the result as JSON')
    .action(async (id: string | undefined, flags: Flags) => {
      const workspace = await openSyncedWorkspace();
      const { what, words } = findWhatToForget(workspace, id, flags);
      if (!flags.yes && !canAsk())
        throw new UserError(`This would erase ${words}, which cannot be undone.`, 'Add --yes to go ahead.');
      if (!flags.yes && !(await confirm(`Erase ${words}? This cannot be undone.`))) return print('Nothing was erased.');

      const otherFolders = what.kind === 'project' ? listOtherProjectFolders(workspace, what.folder) : [];
      const { executions, reports, problems } = forget(workspace, what);
      for (const problem of problems) warn(problem);
      if (flags.json) return printJson({ executions, reports, otherFolders });
      if (what.kind === 'execution' && executions.length + reports.length === 0) {
        const next = 'If its transcript is still to be written, run this again then.';
        return print(wrapText(terminal, `Nothing was erased, since ${words} is not stored. ${next}`));
      }
      const later = flags.always ? ', and its later sessions will not be stored' : '';
      const others =
        what.kind === 'execution' && executions.length > 1
          ? `Others share its turns, so ${executions.length} runs lost steps. `
          : '';
      const deleted = reports.length > 0 ? `Deleted ${pluralize(reports.length, 'report file')} that quoted it. ` : '';
      print(wrapText(terminal, `Erased ${words}. ${others}${deleted}It will not be read in again${later}.`));
      if (otherFolders.length > 0) print(wrapText(terminal, describeOtherFolders(otherFolders)));
    });
}
