import fs from 'node:fs';
import path from 'node:path';
import { errorMessage } from '../../../core/base/user-error.ts';
import { isWithin, type Paths } from '../../../core/system/paths.ts';
import { findRepositoryRoot, tryRealPath } from '../../../core/system/real-folders.ts';
import type { FoundSkillFile, SkillFile } from '../../agent.ts';
import { describeSkillFile, dropDuplicateLinks } from '../../skill-files.ts';
import type { ReportProblem } from '../settings/json-file.ts';
import { findRestrictions, readSkillSettings } from '../settings/skill-settings.ts';
import { listSkillFiles } from './skill-files.ts';
import { listSkillSources, type SkillSource } from './skill-sources.ts';

const NO_THROW = { throwIfNoEntry: false };

function statSkillFiles(
  { files, installedAt, scope, owner, nested, settings }: SkillSource,
  complain: ReportProblem,
): FoundSkillFile[] {
  // Following links costs a system call for each part of a path, so it is done once for a whole `skills` folder.
  const realRoots = new Map<string, string | null>();
  const realPathIn = (root: string, file: string): string | null => {
    const real = realRoots.get(root) ?? tryRealPath(root);
    realRoots.set(root, real);
    return real && real + file.slice(root.length);
  };
  const statFile = (file: SkillFile): FoundSkillFile | [] => {
    const onDisk = file.embedded?.file ?? file.path;
    const entry = fs.lstatSync(onDisk, NO_THROW);
    const folder = file.folder === null ? undefined : fs.lstatSync(file.folder, NO_THROW);
    const isPlain = entry?.isFile() && folder?.isDirectory();
    const realPath = isPlain ? realPathIn(path.dirname(file.folder ?? ''), file.path) : tryRealPath(onDisk);
    const stats = isPlain || realPath === null ? entry : fs.statSync(realPath, NO_THROW);
    if (realPath === null || !stats?.isFile()) return [];
    const { mark, since: createdAt } = describeSkillFile(stats, folder);
    const since = installedAt ?? createdAt;
    const restrictions: FoundSkillFile['restrictions'] = (name) =>
      findRestrictions(settings, file.qualifiedName ? [file.qualifiedName, name] : [name], scope === 'plugin');
    return { scope, owner, nested, restrictions, realPath: file.embedded ? file.path : realPath, since, mark, ...file };
  };
  return files.flatMap((file) => {
    try {
      return statFile(file);
    } catch (error) {
      complain(`Cannot read ${file.path}: ${errorMessage(error)}`);
      return [];
    }
  });
}

/**
 * A package's skill that shares its name with another loads beside it, under the package's path: `apps/web:ship`. That
 * path starts at the folder in which the session starts.
 */
function qualifyNames(paths: Paths, source: SkillSource, all: readonly SkillSource[]): SkillSource {
  if (source.scope !== 'project' || source.files.length === 0) return source;
  const start = source.nested ? paths.cwd : (findRepositoryRoot(source.owner) ?? source.owner);
  if (start === source.owner) return source;
  const prefix = path.relative(start, source.owner).replaceAll(path.sep, '/');
  const loadsBeside = (other: SkillSource): boolean =>
    other !== source && (other.scope !== 'project' || other.nested === true || isWithin(other.owner, start));
  const taken = new Set(all.filter(loadsBeside).flatMap(({ files }) => files.map(({ name }) => name)));
  const files = source.files.map((file) => {
    if (file.kind !== 'skill') return file;
    const qualifiedName = `${prefix}:${file.name}`;
    return { ...file, aliases: [qualifiedName], ...(source.nested && taken.has(file.name) && { qualifiedName }) };
  });
  return { ...source, files };
}

/** Every skill and command file that Claude Code would load in any of these working folders. */
export function findSkills(paths: Paths, workingFolders: readonly string[], complain: ReportProblem): FoundSkillFile[] {
  const sources = listSkillSources(paths, workingFolders, complain);
  return dropDuplicateLinks(
    sources.flatMap((source) => statSkillFiles(qualifyNames(paths, source, sources), complain)),
  );
}

/** The skills of one folder, treated as the user's own. */
export function findSkillsIn(paths: Paths, root: string, complain: ReportProblem): FoundSkillFile[] {
  const settings = [readSkillSettings([paths.settings], complain)];
  return dropDuplicateLinks(
    statSkillFiles({ scope: 'user', owner: '', settings, files: listSkillFiles(root, complain) }, complain),
  );
}
