import path from 'node:path';
import type { SkillScope } from '../../../core/domain/skill.ts';
import { listFolderNames } from '../../../core/system/list-folder.ts';
import type { Paths } from '../../../core/system/paths.ts';
import { findRepositoryRoot, tryRealPath, upToRepository } from '../../../core/system/real-folders.ts';
import type { CodexSettings } from './settings.ts';

/** A folder that Codex searches for skills. */
export interface SkillRoot {
  readonly folder: string;
  readonly scope: SkillScope;
  readonly owner: string;
  /** What the names of its skills start with. */
  readonly prefix: string;
}

const listVisible = (folder: string): string[] => listFolderNames(folder).filter((name) => !name.startsWith('.'));

function listPluginRoots(home: string, settings: CodexSettings): SkillRoot[] {
  const cache = path.join(home, 'plugins', 'cache');
  return listVisible(cache).flatMap((market) =>
    listVisible(path.join(cache, market)).flatMap((plugin): SkillRoot | [] => {
      const [owner, versions] = [`${plugin}@${market}`, path.join(cache, market, plugin)];
      const latest = listVisible(versions)
        .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
        .at(-1);
      if (latest === undefined || settings.isPluginOff(owner)) return [];
      return { folder: path.join(versions, latest, 'skills'), scope: 'plugin', owner, prefix: `${plugin}:` };
    }),
  );
}

/** The user's own come first. Codex's bundled skills are left out, as Claude Code's are. */
export function listSkillRoots(
  paths: Paths,
  home: string,
  workingFolders: readonly string[],
  settings: CodexSettings,
): SkillRoot[] {
  const personal = [path.join(paths.home, '.agents', 'skills'), path.join(home, 'skills')];
  const projects = workingFolders.flatMap((folder) => (findRepositoryRoot(folder) ? upToRepository(folder) : folder));
  const userHome = tryRealPath(paths.home);
  const root = (folder: string, scope: SkillScope, owner = ''): SkillRoot => ({ folder, scope, owner, prefix: '' });
  return [
    ...personal.map((folder) => root(folder, 'user')),
    root('/etc/codex/skills', 'managed'),
    ...[...new Set(projects)]
      .filter((project) => tryRealPath(project) !== userHome)
      .flatMap((project) =>
        ['.agents', '.codex'].map((name) => root(path.join(project, name, 'skills'), 'project', project)),
      ),
    ...listPluginRoots(home, settings),
  ];
}
