// How the cases of `claude plugin eval` name and grant tools.

export const SHELL_TOOL = 'Bash';
export const SKILL_TOOL = 'Skill';
/** The tools that a case has with no grant. */
export const READING_TOOLS = ['Read', 'Glob', 'Grep', SKILL_TOOL];
export const EDITING_TOOLS = ['Write', 'Edit'];
export const WEB_TOOLS = ['WebFetch', 'WebSearch'];
export const SUB_AGENT_TOOLS = ['Agent', 'Task'];

export function formatCommandGrant(command: string): string {
  return `${SHELL_TOOL}(${command}:*)`;
}

/** The command that a grant allows. Null for any other grant. */
export function parseCommandGrant(grant: string): string | null {
  return /^Bash\((.+?)(?:[: ]\*)?\)$/.exec(grant)?.[1] ?? null;
}

/** A check accepts a tool's name in any case, and the sub-agent tool's former name. A grader does not. */
export function toGraderToolName(name: string): string {
  const exact = name.startsWith('mcp__') ? name : name.charAt(0).toUpperCase() + name.slice(1);
  return exact === 'Task' ? 'Agent' : exact;
}
