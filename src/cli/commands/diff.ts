import type { Command } from 'commander';
import { describeDeniedProject, findDeniedProject } from '../../engine/catalog/identity/denied-projects.ts';
import { listOwnInvocations } from '../../engine/catalog/identity/own-records.ts';
import { resolveSkill } from '../../engine/catalog/resolve-skill.ts';
import { diffSkill } from '../../features/history/diff-skill.ts';
import { renderDiff } from '../../features/history/view/diff.ts';
import { terminal } from '../environment.ts';
import { openWorkspaceToRead } from '../steps/sync-history.ts';
import { print, printJson, warn } from '../terminal/output.ts';

export function define(command: Command): void {
  command
    .description("show what changed in a skill's folder between two revisions or git refs")
    .argument('<skill>', 'an installed skill, or one in the history')
    .argument('[from]', 'a revision or a git ref (default: the last revision that differs)')
    .argument('[to]', 'a revision or a git ref (default: the installed skill)')
    .option('--json', 'print the result as JSON')
    .action(async (typed: string, from: string | undefined, to: string | undefined, flags: { json?: true }) => {
      const workspace = await openWorkspaceToRead();
      const skill = await resolveSkill(workspace, typed);
      const diff = await diffSkill(workspace, skill, listOwnInvocations(workspace.store, skill), {
        from,
        to,
      });
      const denied = to === undefined && findDeniedProject(skill);
      if (denied)
        warn(
          `There is no permission to read ${denied}, so only stored revisions are compared. ${describeDeniedProject(denied).remedy}`,
        );
      if (flags.json) printJson(diff);
      else print(renderDiff(terminal, diff, skill.chosenAs));
    });
}
