import { errorMessage, UserError } from './user-error.ts';

/** An error's message and its fix, for code that reports the error and continues. */
export function describeError(error: unknown): { readonly message: string; readonly fix: string } {
  return {
    message: errorMessage(error),
    fix: error instanceof UserError ? error.hint : 'Check that the files are yours to use and that the disk has room.',
  };
}
