/** One value that we set in a settings file. */
export interface SettingOverride {
  readonly file: string;
  readonly section: 'skillOverrides' | 'enabledPlugins';
  readonly key: string;
  /** The JSON text that was there. Null when the key was absent. */
  readonly before: string | null;
}

/** The value that switches an entry of each section off. */
export const OFF_VALUES = { skillOverrides: 'off', enabledPlugins: false } as const;

/** All that `retire` did to one skill or plugin, which is all that `restore` has to undo. */
export interface Retirement {
  /** A skill's name, or a plugin's id. */
  readonly name: string;
  /** The skills that it switches off. */
  readonly skills: readonly { readonly name: string; readonly aliases: readonly string[]; readonly path: string }[];
  /** Null when it applies to every project. */
  readonly project: string | null;
  readonly at: number;
  readonly switches: readonly SettingOverride[];
  /** A copy that shares its name cannot be switched off by that name, so it is moved out of Claude Code's sight. */
  readonly moved: { readonly from: string; readonly to: string } | null;
}

export interface RetirementOutcome {
  readonly name: string;
  /** Null when there was nothing to do. */
  readonly retirement: Retirement | null;
  readonly backups: readonly string[];
  readonly warnings: readonly string[];
}
