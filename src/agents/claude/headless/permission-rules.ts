import type { Environment } from '../../../core/system/paths.ts';

const SHELL_RULE = /^(Bash|PowerShell)(?=\(|$)/;

/** Claude Code leaves out the one that it cannot run: Bash without Git Bash, or PowerShell when it is switched off. */
export function listShellTools(env: Environment): string[] {
  return process.platform === 'win32' || env.CLAUDE_CODE_USE_POWERSHELL_TOOL ? ['Bash', 'PowerShell'] : ['Bash'];
}

/** Repeats each rule about one shell for all of them, since Claude Code applies it only to the tool that it names. */
export function forEveryShell(rules: readonly string[], shells: readonly string[]): string[] {
  if (shells.length === 1) return [...rules];
  return [...new Set(rules.flatMap((rule) => shells.map((shell) => rule.replace(SHELL_RULE, shell))))];
}

/** An absolute path as a Read or Edit rule must spell it: `//home/me`, and `//c/Users/me` for `C:\Users\me`. */
export function toRulePath(place: string): string {
  const [, drive, rest = ''] = /^([a-z]):(.*)$/is.exec(place) ?? [];
  return drive ? `//${drive.toLowerCase()}${rest.replaceAll('\\', '/')}` : `/${place}`;
}
