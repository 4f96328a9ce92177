export interface Scaffolded {
  readonly name: string;
  readonly shape: string;
  readonly folder: string;
  readonly files: readonly string[];
}

export interface LeftOut {
  /** In the skill's folder. */
  readonly path: string;
  readonly reason: string;
  /** SKILL.md names it, so the packed skill may miss it. */
  readonly mentioned: boolean;
}

export interface Packed {
  readonly skill: string;
  readonly file: string;
  readonly bytes: number;
  /** As the archive names them. */
  readonly files: readonly string[];
  readonly leftOut: readonly LeftOut[];
  /** What lint warns of. */
  readonly warnings: readonly string[];
}

export const EVAL_FORMATS = ['skill-creator', 'agentskills', 'plugin-eval'] as const;
export type EvalFormat = (typeof EVAL_FORMATS)[number];

/** Something that the other format cannot say, or says differently. */
export interface Loss {
  readonly message: string;
  /** The ids of the tasks and assertions that it concerns. */
  readonly ids: readonly string[];
}

/** The result of an import or an export. */
export interface Converted {
  readonly formats: readonly EvalFormat[];
  readonly tasks: number;
  readonly triggers: number;
  readonly files: readonly string[];
  readonly losses: readonly Loss[];
}
