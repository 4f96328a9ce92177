import path from 'node:path';

/** Paths are those of the system that wrote the rollout, which need not be this one. */
const pathsLike = (place: string): path.PlatformPath => (/^([a-z]:[/\\]|\\\\)/i.test(place) ? path.win32 : path.posix);

export function resolveRecordedPath(folder: string | null, file: string): string {
  const system = pathsLike(pathsLike(file) === path.win32 ? file : (folder ?? ''));
  return system.isAbsolute(file) || folder === null ? system.normalize(file) : system.join(folder, file);
}

export function findRecordedFolder(file: string): string {
  return pathsLike(file).dirname(file);
}
