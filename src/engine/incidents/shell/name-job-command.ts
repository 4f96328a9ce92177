import type { ShellCommand } from '../../../core/text/split-commands.ts';
import { isGlue, isProbe, isViewer, nameCommand } from './command-roles.ts';

const PROGRAM = /^[\p{L}_][\p{L}\d_.+-]{0,59}$/u;
const MAX_NAME = 60;
const CALLS_API = /^(curl|wget|http|xh|invoke-restmethod|invoke-webrequest)$| api$/i;

/** The last fixed word of an address, which says what was asked for: `comments` in `repos/a/b/pulls/7/comments/9`. */
function findResource(args: readonly string[]): string | undefined {
  const address = args.find((word) => /^(https?:\/)?[^\s=]*\/\S+$/.test(word) && !/^(application|text)\//.test(word));
  const segments = address?.replace(/[?#].*/, '').split('/') ?? [];
  return segments.findLast((segment) => /^[a-z][a-z_-]{2,23}$/.test(segment));
}

/**
 * A name that is the same each time a job runs the command, and in a skill's text: `git commit`, `release.sh`,
 * `gh api comments`. Null for a command that only looks at files or trims output, since any job may do that.
 */
export function nameJobCommand(command: ShellCommand): string | null {
  const { program, script, args } = command;
  // As in `git -C folder commit`, the subcommand comes after it.
  if (args[0] === '-C') return nameJobCommand({ ...command, args: args.slice(2) });
  if (!PROGRAM.test(program) || isGlue(command) || isProbe(command)) return null;
  // `git log` looks at files, while `kubectl logs` may be the job.
  if (isViewer(program === 'git' ? { ...command, args: args.slice(0, 1) } : { ...command, args: [] })) return null;
  if (script !== null) return program;
  const name = nameCommand(command).slice(0, MAX_NAME);
  const resource = CALLS_API.test(name) ? findResource(args) : undefined;
  return resource ? `${name} ${resource}` : name;
}
