import { findServerTools, parseServerTool } from '../../agents/registry/tools.ts';
import { withoutPluginPrefix } from '../../core/domain/invocation.ts';
import { splitCommands } from '../../core/text/split-commands.ts';
import { isWorkCheck } from '../../engine/incidents/shell/command-roles.ts';
import { nameJobCommand } from '../../engine/incidents/shell/name-job-command.ts';
import { listGivenCommands } from '../../engine/incidents/skill-text/given-commands.ts';

/** These look around, handle files or run a snippet, on the way to any job. */
const INCIDENTAL =
  /^(git( (status|branch|fetch|remote|rev-list|merge-base|ls-tree|cat-file|add|checkout|switch|stash))?|gh( api| auth \w+| (pr|repo) (view|list))?|(jq|yq|xargs|read|pwd|date|sleep|cp|mv|ln|touch|chmod|rmdir|basename|dirname)( .*)?|python3?|node|npx|ruby|perl|bash|sh|curl|wget|(npm|pnpm|yarn|bun) (install|i)|\w+fmt)$/;

/** Whether the command goes with nearly any work, as a test or `git status` does, and so marks no job. */
export function isRoutineCommand(name: string): boolean {
  return INCIDENTAL.test(name) || (parseServerTool(name) === null && splitCommands(name).some(isWorkCheck));
}

/** The commands that can mark a skill's job: those in its text, and those of `seen` that it is named after. */
export function listSkillCommands(
  name: string,
  text: string,
  seen: readonly string[],
): { readonly names: string[]; readonly scripts: string[] } {
  const given = listGivenCommands({ name, folder: null, text });
  const scripts = given.flatMap(({ script, program }) => (script === null ? [] : program));
  const all = [
    ...given.flatMap((each) => nameJobCommand(each) ?? []),
    ...findServerTools(text),
    ...seen.filter((command) => command.endsWith(` ${withoutPluginPrefix(name)}`)),
  ];
  // A program that the text runs with subcommands does other jobs too.
  const isSpecific = (command: string): boolean =>
    !isRoutineCommand(command) && !all.some((other) => other.startsWith(`${command} `));
  return { names: [...new Set(all)].filter((command) => scripts.includes(command) || isSpecific(command)), scripts };
}
