import type fs from 'node:fs';
import { isWithin } from '../core/system/paths.ts';
import type { FoundSkillFile } from './agent.ts';

export function describeSkillFile(
  stats: fs.Stats,
  folder: fs.Stats | undefined,
): Pick<FoundSkillFile, 'since' | 'mark'> {
  // An editor may save by making a new file, so the folder's age counts too. Some disks give no birth time.
  const times = [stats.mtimeMs, stats.birthtimeMs, folder?.birthtimeMs ?? 0].filter((time) => time > 0);
  return {
    since: Math.floor(Math.min(stats.ctimeMs, ...times)),
    mark: `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`,
  };
}

/** An agent loads a file once, however many links lead to it. Projects that never load together each keep theirs. */
export function dropDuplicateLinks(files: readonly FoundSkillFile[]): FoundSkillFile[] {
  const seen = new Map<string, FoundSkillFile[]>();
  return files.filter((file) => {
    const key = `${file.scope === 'plugin' ? file.owner : ''}\0${file.realPath}`;
    const earlier = seen.get(key) ?? [];
    if (earlier.some((first) => first.scope !== 'project' || isWithin(first.owner, file.owner))) return false;
    seen.set(key, [...earlier, file]);
    return true;
  });
}
