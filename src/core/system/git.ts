import { MINUTE } from '../base/time.ts';
import { withoutGitLocationVars } from './git-env.ts';
import type { Paths } from './paths.ts';

/** What git prints, or null if it fails. */
export function tryGit({ env }: Pick<Paths, 'env'>, cwd: string, ...args: string[]): string | null {
  // Importing it would slow every start, and most starts run no program.
  const { execFileSync } = process.getBuiltinModule('node:child_process');
  const own = withoutGitLocationVars(env);
  try {
    return execFileSync('git', args, { cwd, env: own, encoding: 'utf8', stdio: 'pipe', timeout: MINUTE }).trim();
  } catch {
    return null;
  }
}
