/** `managed` skills are an organisation's, and `synced` ones are downloaded from the user's claude.ai account. */
export type SkillScope = 'user' | 'project' | 'plugin' | 'managed' | 'synced';

/** Something installed, keyed by scope, owner and name. */
export interface Skill {
  /** As Claude Code names it: `x`, `plugin:x`, or `a:b` for commands/a/b.md. */
  readonly name: string;
  /** Other names that reach it: its frontmatter name, and a plugin skill's name without the prefix. */
  readonly aliases: readonly string[];
  /** The ids of the agents that load it. One whose settings switch it off is left out, unless all do. */
  readonly agents: readonly string[];
  readonly scope: SkillScope;
  /** The project's folder or the plugin's id. Empty for the other scopes. */
  readonly owner: string;
  /** It belongs to a package below the current folder, and loads beside any namesake once the model works there. */
  readonly nested?: boolean;
  /** What Claude Code calls a nested skill whose name another has too, such as `apps/web:ship`. */
  readonly qualifiedName?: string;
  /** A command whose text is in its plugin's manifest. Its `path` is the manifest's, then `#` and its name. */
  readonly embedded?: boolean;
  readonly kind: 'skill' | 'command';
  /** SKILL.md, or a legacy command's Markdown file. */
  readonly path: string;
  /** Null for a legacy command, which has no folder of its own. */
  readonly folder: string | null;
  /** `path` with symbolic links followed. */
  readonly realPath: string;
  /** As the model is shown it. */
  readonly description: string;
  readonly revision: string;
  readonly userInvocable: boolean;
  readonly modelInvocable: boolean;
  /** The settings tell Claude Code to list it without its description. */
  readonly nameOnly: boolean;
  /** It has `paths:`, so it is listed only after a matching file has been read. */
  readonly conditional: boolean;
  /** Why Claude Code cannot read the file as its author meant it. */
  readonly defect: string | null;
  /** Switched off in the settings. */
  readonly off: boolean;
  /** The path of the copy that Claude Code takes in its place. */
  readonly shadowedBy: string | null;
  /** When it appeared on this machine, as near as can be told. */
  readonly since: number;
}

/** A skill that need not be installed. */
export interface NamedSkill {
  readonly name: string;
  /** Null for a legacy command, and for a skill that is only in the history. */
  readonly folder: string | null;
  /** The folder is the user's to write in. */
  readonly editable: boolean;
}

/** The fields that come from a skill's file alone, not from its location or the settings. */
export interface SkillFields {
  /** The `name` in the frontmatter. */
  readonly title: string | null;
  readonly description: string;
  readonly revision: string;
  readonly userInvocable: boolean;
  readonly modelInvocable: boolean;
  readonly conditional: boolean;
  readonly defect: string | null;
}

/** Whether its files are the user's to change. The others are replaced by an update, a sync or an administrator. */
export function isOwnScope(scope: SkillScope): boolean {
  return scope === 'user' || scope === 'project';
}

/** Whether it is in the listing that the model gets when a session starts. */
export function isListed(skill: Skill): boolean {
  return !skill.off && skill.shadowedBy === null && skill.modelInvocable && !skill.conditional && !skill.nested;
}
