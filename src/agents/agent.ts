import type { Step } from '../core/domain/execution.ts';
import type { TaskChange } from '../core/domain/job-progress.ts';
import type { Skill } from '../core/domain/skill.ts';
import type { Paths } from '../core/system/paths.ts';
import type { SourceFileSearch } from './source-files.ts';
import type { TranscriptFormat } from './transcript-format.ts';

/** A coding agent, such as Claude Code: all that the rest of the program knows of its folders, records and tools. */
export interface Agent {
  readonly id: string;
  readonly tools: readonly AgentTool[];
  /** What a call did to the model's task list. Null for any other call. */
  readTaskChange(call: Step & { readonly kind: 'tool' }): TaskChange | null;
  /** Whether the file holds the agent's own plans or notes, so that writing it changes nothing of the user's. */
  isOwnFile(file: string): boolean;
  /** Every skill file that it would load in any of these working folders. */
  findSkills(paths: Paths, workingFolders: readonly string[], report: (problem: string) => void): FoundSkillFile[];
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
  /** For a shell, the language of its commands. */
  readonly syntax?: 'posix' | 'powershell';
  /** The same tool's name in other versions of the agent. A suite may use either. */
  readonly alias?: string;
}
