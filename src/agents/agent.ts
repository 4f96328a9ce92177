/** What a tool does. `write` creates or replaces a whole file, `edit` changes part of one, `search` looks through files. */
export type ToolKind =
  'shell' | 'read' | 'write' | 'edit' | 'search' | 'web' | 'skill' | 'sub-agent' | 'question' | 'todo';

export interface AgentTool {
  readonly name: string;
  readonly kind: ToolKind;
  /** The key of the input that says most about a call: the command, the path, the skill's name. */
  readonly field?: string;
  /** For a shell, the language of its commands. */
  readonly syntax?: 'posix' | 'powershell';
  /** The same tool's name in other versions of the agent. A suite may use either. */
  readonly alias?: string;
}
