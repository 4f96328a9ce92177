let isLibrary = false;

/** Call it when skill-health runs inside another program. */
export function markAsLibrary(): void {
  isLibrary = true;
}

/** False inside another program, whose signals and V8 flags are not ours to change. */
export function ownsProcess(): boolean {
  return !isLibrary;
}
