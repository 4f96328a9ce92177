const BUILT_IN = new Set(
  `batch claude-api code-review debug doctor fewer-permission-prompts init insights keybindings-help loop pr-comments
  review run schedule security-review simplify statusline update-config verify`.split(/\s+/),
);

/** Whether some version of Claude Code comes with a skill of this name. A user's own skill can take the name over. */
export function hasBuiltInName(name: string): boolean {
  return BUILT_IN.has(name);
}

/** A built-in skill that has files is unpacked into a temporary folder, a new one for each version. */
export function isBuiltInFolder(folder: string): boolean {
  return /[/\\]bundled-skills[/\\]/.test(folder);
}
