import { type Paths, resolvePaths } from '../core/system/paths.ts';
import type { Terminal } from '../core/text/terminal.ts';

/** A shell's current folder may have been deleted, as often happens to a git worktree. */
function requireWorkingFolder(): string {
  try {
    return process.cwd();
  } catch {
    process.stderr.write('error: The current folder no longer exists.\nChange to another, and run this again.\n');
    process.exit(2);
  }
}

// biome-ignore lint/style/noProcessEnv: the one place that reads the environment
export const paths: Paths = resolvePaths(process.env, requireWorkingFolder());

function describeTerminal(stream: NodeJS.WriteStream): Terminal {
  const { COLUMNS, FORCE_COLOR } = paths.env;
  return {
    width: Math.max(40, (stream.isTTY && stream.columns) || Number(COLUMNS) || 120),
    colour: stream.isTTY ? stream.hasColors() : Boolean(FORCE_COLOR) && FORCE_COLOR !== '0',
    home: paths.home,
  };
}

/** Where results go. */
export const terminal: Terminal = describeTerminal(process.stdout);

/** Where progress, questions and warnings go. */
export const stderrTerminal: Terminal = describeTerminal(process.stderr);
