import type { AgentTool } from '../agent.ts';

/** The usual tool of each kind comes first. */
export const CLAUDE_TOOLS: readonly AgentTool[] = [
  { name: 'Bash', kind: 'shell', field: 'command', syntax: 'posix' },
  // In a suite, Bash means the shell.
  { name: 'PowerShell', kind: 'shell', field: 'command', syntax: 'powershell', aliases: ['Bash'] },
  { name: 'Read', kind: 'read', field: 'file_path' },
  { name: 'Edit', kind: 'edit', field: 'file_path' },
  { name: 'MultiEdit', kind: 'edit', field: 'file_path' },
  { name: 'Write', kind: 'write', field: 'file_path' },
  { name: 'NotebookEdit', kind: 'edit', field: 'notebook_path' },
  { name: 'Skill', kind: 'skill', field: 'skill' },
  // Claude Code 2.1.63 renamed Task to Agent.
  { name: 'Agent', kind: 'sub-agent', field: 'description', agentField: 'subagent_type', aliases: ['Task'] },
  { name: 'Task', kind: 'sub-agent', field: 'description', agentField: 'subagent_type', aliases: ['Agent'] },
  { name: 'Glob', kind: 'search', field: 'pattern' },
  { name: 'Grep', kind: 'search', field: 'pattern' },
  { name: 'WebFetch', kind: 'web', field: 'url' },
  { name: 'WebSearch', kind: 'web', field: 'query' },
  { name: 'AskUserQuestion', kind: 'question' },
  { name: 'EnterPlanMode', kind: 'plan' },
  { name: 'ExitPlanMode', kind: 'plan' },
  { name: 'TodoWrite', kind: 'todo' },
  { name: 'TaskCreate', kind: 'todo' },
];

/** Tools that a trial does not have unless the user allows them, for every contender alike. */
export const OPTIONAL_TRIAL_TOOLS = ['WebSearch', 'WebFetch', 'Agent'] as const;

/** The tool's own name within an MCP server's `mcp__server__tool`. Null for a built-in tool. */
export function parseMcpToolName(name: string): string | null {
  return /^mcp__[\w-]+$/.test(name) ? (name.split('__').at(-1) ?? null) : null;
}
