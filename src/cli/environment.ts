import { type Paths, resolvePaths } from '../core/system/paths.ts';
import type { Terminal } from '../core/text/terminal.ts';

/** A shell may still stand in a folder that was deleted, as a worktree often is. */
function workingFolder(): string {
  try {
    return process.cwd();
  } catch {
    process.stderr.write('error: The current folder no longer exists.\nChange to another, and run this again.\n');
    process.exit(2);
  }
}

// biome-ignore lint/style/noProcessEnv: the one place that reads the environment
export const paths: Paths = resolvePaths(process.env, workingFolder());

function terminalFor(stream: NodeJS.WriteStream): Terminal {
  const { COLUMNS, FORCE_COLOR } = paths.env;
  return {
    width: Math.max(40, (stream.isTTY && stream.columns) || Number(COLUMNS) || 120),
    colour: stream.isTTY ? stream.hasColors() : Boolean(FORCE_COLOR) && FORCE_COLOR !== '0',
    home: paths.home,
  };
}

/** Where results go. */
export const terminal: Terminal = terminalFor(process.stdout);

/** Where progress, questions and warnings go. */
export const sideTerminal: Terminal = terminalFor(process.stderr);
