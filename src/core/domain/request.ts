/** A turn that the user started and that called a tool, as a transcript shows it. Nothing in it is redacted yet. */
export interface ParsedRequest {
  /** The id of its turn. */
  readonly id: string;
  readonly session: string;
  readonly project: string | null;
  readonly at: number;
  readonly text: string;
  readonly commandLines: readonly string[];
  /** The tools that it called which the agent does not come with, such as an MCP server's. */
  readonly serverTools: readonly string[];
  /** The names that the model called as skills, and that the agent did not know. */
  readonly unknownSkills: readonly string[];
}

/** What is stored of such a turn: enough to tell which job was asked for and done. */
export interface StoredRequest extends Pick<ParsedRequest, 'id' | 'session' | 'project' | 'at' | 'unknownSkills'> {
  /** The opening of the prompt. */
  readonly text: string;
  /** Names without arguments, such as `git commit`. A server's tool counts as a command. */
  readonly commands: readonly string[];
}
