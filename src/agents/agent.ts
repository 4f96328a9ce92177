import type { Step } from '../core/domain/execution.ts';
import type { TaskChange } from '../core/domain/job-progress.ts';
import type { Skill, SkillFields } from '../core/domain/skill.ts';
import type { Environment, Paths } from '../core/system/paths.ts';
import type { SourceFileSearch } from './source-files.ts';
import type { TranscriptFormat } from './transcript-format.ts';

/** A coding agent, such as Claude Code: all that the rest of the program knows of its folders, records and tools. */
export interface Agent {
  /** It is stored with every use, and typed after `--agent`. */
  readonly id: string;
  /** What reports call it. */
  readonly name: string;
  readonly tools: readonly AgentTool[];
  readonly serverTools: ServerToolNaming;
  /** What a call did to the model's task list. Null for any other call. */
  readTaskChange(call: Step & { readonly kind: 'tool' }): TaskChange | null;
  /** Whether the file holds the agent's own plans or notes, so that writing it changes nothing of the user's. */
  isOwnFile(file: string): boolean;
  /** Whether it is used on this machine. If not, neither its skills nor its history are looked for. */
  isPresent(paths: Paths): boolean;
  /** The environment variables that move its folders and are set, for a scheduled run to have too. */
  listPlaceVariables(paths: Paths): Environment;
  /** Every skill file that it would load in any of these working folders. */
  findSkills(
    paths: Paths,
    workingFolders: readonly string[],
    report: (problem: string) => void,
  ): Promise<FoundSkillFile[]>;
  /** The project, or the home folder, in whose skills folder a skill's folder lies. Null for any other place. */
  findSkillProject(folder: string): string | null;
  /** Whether the folder is that of a skill which comes with the agent. */
  isBuiltInFolder(folder: string): boolean;
  /** How the user switches a skill off. Absent where `retire` does that. */
  describeSwitchOff?(paths: Paths, skill: Skill): string;
  /** The folder below which its history lies. */
  findHistoryFolder(paths: Paths): string;
  /** Its history files whose mark passes `isWanted`. Every command waits for this, so it must not open them. */
  findTranscripts(paths: Paths, isWanted: (mark: number) => boolean): SourceFileSearch;
  /** Loaded on demand, since most commands find nothing new to parse. */
  loadTranscriptFormat(): Promise<TranscriptFormat>;
}

/** A file that an agent would load, before it is read. */
export interface SkillFile extends Pick<Skill, 'name' | 'kind' | 'path' | 'folder' | 'qualifiedName'> {
  /** Set when the `name` in its frontmatter decides what it is called. */
  readonly nameFromTitle?: (title: string) => string;
  /** Names that it gets from its place, such as one from before its plugin was renamed. */
  readonly aliases?: readonly string[];
  /** Replaces the one in its text. */
  readonly description?: string;
  /** For a command with no file of its own: its text, and the manifest that holds it. */
  readonly embedded?: { readonly file: string; readonly text: string };
}

export interface FoundSkillFile extends SkillFile, Pick<Skill, 'scope' | 'owner' | 'nested' | 'realPath' | 'since'> {
  /** Changes whenever the file does. */
  readonly mark: string;
  /** For an agent that reads frontmatter differently from Claude Code. */
  interpretFields?(fields: SkillFields): SkillFields;
  /** What the agent's settings say about the skill, given its canonical name. */
  restrictions(name: string): Pick<Skill, 'modelInvocable' | 'nameOnly' | 'off'>;
}

/** What a tool does. `write` creates or replaces a whole file, `edit` changes part of one, `search` looks through files. */
export type ToolKind =
  'shell' | 'read' | 'write' | 'edit' | 'search' | 'web' | 'skill' | 'sub-agent' | 'question' | 'plan' | 'todo';

export interface AgentTool {
  readonly name: string;
  readonly kind: ToolKind;
  /** The key of the input that says most about a call: the command, the path, the skill's name. */
  readonly field?: string;
  /** For a sub-agent's tool, the key of the input that says which agent to start. */
  readonly agentField?: string;
  /** For a shell, the language of its commands. */
  readonly syntax?: 'posix' | 'powershell';
  /** The same tool's names in other versions, or in Claude Code. A suite may use any of them. */
  readonly aliases?: readonly string[];
}

/** A tool of an MCP server. */
export interface ServerTool {
  /** The last word of the server's name. Null when the name holds none. */
  readonly server: string | null;
  /** What the server itself calls it. */
  readonly tool: string;
}

/** How an agent names the tools of MCP servers. */
export interface ServerToolNaming {
  /** Null for a built-in tool, or anything else. */
  parse(name: string): ServerTool | null;
  /** The whole names of those that a skill's text spells out. */
  findInText(text: string): string[];
}
