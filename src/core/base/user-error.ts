/** A problem that the user can fix. It is shown as its cause and the next step, never as a stack trace. */
export class UserError extends Error {
  readonly hint: string;

  constructor(message: string, hint: string) {
    super(message);
    this.name = 'UserError';
    this.hint = hint;
  }
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `ENOENT` or `SQLITE_FULL` of an error that has one. */
export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

/** An error's message and its fix, for code that reports the error and continues. */
export function describeError(error: unknown): { readonly message: string; readonly fix: string } {
  return {
    message: errorMessage(error),
    fix: error instanceof UserError ? error.hint : 'Check that the files are yours to use and that the disk has room.',
  };
}

/** A user error's message and hint as one text. Any other error is a bug, and is thrown again. */
export function describeUserError(error: unknown): string {
  if (!(error instanceof UserError)) throw error;
  return `${error.message} ${error.hint}`;
}

/** The result of `work`, or `fallback` if it throws. For failures whose cause makes no difference. */
export function tryOr<T>(fallback: T, work: () => T): T {
  try {
    return work();
  } catch {
    return fallback;
  }
}

/** Runs `work`. If it fails, the user is told `cause`, followed by the failure's own message, and `hint`. */
export function withUserError<T>(cause: string, hint: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new UserError(`${cause} ${errorMessage(error)}`, hint);
  }
}
