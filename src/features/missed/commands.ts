import { isWorkCheck } from '../../engine/incidents/shell/command-roles.ts';
import { splitCommands } from '../../engine/incidents/shell/split-commands.ts';

/** These look around, handle files or run a snippet, on the way to any job. */
const INCIDENTAL =
  /^(git( (status|branch|fetch|remote|rev-list|merge-base|ls-tree|cat-file|add|checkout|switch|stash))?|gh( api| auth \w+| (pr|repo) (view|list))?|(jq|yq|xargs|read|pwd|date|sleep|cp|mv|ln|touch|chmod|rmdir|basename|dirname)( .*)?|python3?|node|npx|ruby|perl|bash|sh|curl|wget|(npm|pnpm|yarn|bun) (install|i)|\w+fmt)$/;

/** Whether the command goes with nearly any work, as a test or `git status` does, and so marks no job. */
export function isRoutineCommand(name: string): boolean {
  return INCIDENTAL.test(name) || (!name.includes('__') && splitCommands(name).some(isWorkCheck));
}
