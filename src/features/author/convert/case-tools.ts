import {
  EDITING_TOOLS,
  formatCommandGrant,
  READING_TOOLS,
  SHELL_TOOL,
  SUB_AGENT_TOOLS,
  WEB_TOOLS,
} from '../../../agents/claude/eval-tools.ts';
import { fillInSkillFolder, listSpellings, usesSkillFolder } from '../../../agents/claude/headless/skill-commands.ts';
import { compileToolPattern } from '../../../core/base/pattern.ts';
import { type Assertion, flattenChecks, type Task } from '../../../core/domain/suite.ts';
import type { ReportLoss } from './conversion.ts';

/** Any grant gives a case the shell, and with it the read-only commands that every trial has. */
const READ_ONLY_SHELL = formatCommandGrant('git status');

/** The patterns of the tools that an assertion wants called. */
function listWantedTools({ check }: Assertion): string[] {
  const parts = flattenChecks(check);
  const negated = parts.flatMap((part) => ('not' in part ? flattenChecks(part.not) : []));
  return parts.flatMap((part) =>
    'tool' in part && !negated.includes(part) && part.max !== 0 && part.min !== 0 ? part.tool : [],
  );
}

/** The tools that `claude plugin eval` lets a task use only when they are granted with --allow-tools. */
export function listGrants(
  task: Task,
  assertions: readonly Assertion[],
  skillFolder: string | null,
  lose: ReportLoss,
): string[] {
  const commands = task.commands.flatMap(listSpellings).flatMap((written) => {
    if (usesSkillFolder(written)) {
      lose("A command names the skill's folder by its path here, so export again if the folder moves", task.id);
    }
    const command = fillInSkillFolder(written, skillFolder ?? '.');
    if (!/[()]/.test(command)) return formatCommandGrant(command);
    lose('A command with a parenthesis cannot be allowed there', task.id);
    return [];
  });
  const wanted = assertions.flatMap(listWantedTools);
  const isWanted = (tool: string): boolean => wanted.some((pattern) => compileToolPattern(pattern).test(tool));
  const shell = commands.length === 0 && isWanted(SHELL_TOOL) ? [READ_ONLY_SHELL] : commands;
  const grants = [...EDITING_TOOLS, ...WEB_TOOLS.filter(isWanted), ...shell];
  const offered = [...READING_TOOLS, ...SUB_AGENT_TOOLS, ...grants.map((grant) => grant.replace(/\(.*/s, ''))];
  for (const assertion of assertions) {
    if (listWantedTools(assertion).some((pattern) => !offered.some((tool) => compileToolPattern(pattern).test(tool))))
      lose('It looks for a tool that cases do not have, such as an MCP tool, so it may never pass', assertion.id);
  }
  if (shell.length > 0) {
    lose("A case with a shell cannot run without Claude Code's sandbox: on Linux, bubblewrap and socat", task.id);
  } else lose('A case has no shell there, even for git log, unless its task lists a command', task.id);
  return grants;
}
