import type { Environment } from './paths.ts';

/** Inside a git hook, these variables would point every git command at the user's repository, whatever its folder. */
export function withoutGitLocationVars(env: Environment): Environment {
  const location = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX)$/;
  return Object.fromEntries(Object.entries(env).filter(([name]) => !location.test(name)));
}
