const REFERENCE_FILE = /(^|[/\\])(skills|commands|references?|workflows)[/\\].*\.md$/i;

/** Whether the path is of a kind in which skills keep further instructions. */
export function mayBeReferenceFile(path: string): boolean {
  return REFERENCE_FILE.test(path);
}
