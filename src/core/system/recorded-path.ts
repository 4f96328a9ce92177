const WINDOWS_PATH = /^([a-z]:[/\\]|\\\\)/i;
const HOME_FOLDER = /^(\/root|(\/var)?\/home\/[^/]+|\/Users\/[^/]+|[a-z]:\/users\/[^/]+)(?=\/|$)/;

/**
 * One spelling for a path that any system may have recorded. Windows ignores case and takes either slash: an editor
 * records `c:\shop` where a terminal records `C:\shop`.
 */
export function toComparablePath(place: string): string {
  const spelled = WINDOWS_PATH.test(place) ? place.replaceAll('\\', '/').toLowerCase() : place;
  return spelled.length > 1 && spelled.endsWith('/') ? spelled.replace(/\/+$/, '') : spelled;
}

/** A comparable path and those above it, nearest first, without the root of the disk. */
export function listPathAndParents(place: string): string[] {
  const found: string[] = [];
  for (let end = place.length; end > 0; end = place.lastIndexOf('/', end - 1)) found.push(place.slice(0, end));
  return found;
}

export function lastPathSegment(place: string): string {
  return place.slice(place.lastIndexOf('/') + 1);
}

export function folderName(recorded: string): string {
  return lastPathSegment(toComparablePath(recorded));
}

/** The part of a comparable path that looks like somebody's home folder, which need not be today's. */
export function findHomePart(place: string): string | null {
  return HOME_FOLDER.exec(place)?.[0] ?? null;
}
