import type { Environment } from './paths.ts';

/** Inside a git hook these point at the user's repository, wherever git is then run. */
export function withoutGitPlaces(env: Environment): Environment {
  const place = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX)$/;
  return Object.fromEntries(Object.entries(env).filter(([name]) => !place.test(name)));
}
