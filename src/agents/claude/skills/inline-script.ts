const INTERPRETER = /^(?:bash|sh|zsh|python3?|node|ruby|perl|cat|source)\s+/;

/** The file or program that an inline command starts with. Null when the command may succeed without it. */
export function findNeededScript(command: string): string | null {
  if (/[|;\n]/.test(command)) return null;
  const word = /^(?:"[^"]*"|'[^']*'|\S)+/.exec(command.replace(INTERPRETER, ''))?.[0];
  return word?.replace(/["']/g, '') ?? null;
}

/** The inline command that Claude Code quotes when a skill fails to load. */
export function findFailedCommand(error: string): string | null {
  return /!`([^`]+)`/.exec(error)?.[1]?.trim() ?? null;
}
