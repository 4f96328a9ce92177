import { shortened } from '../../core/base/wording.ts';

/** Why one of our own commands failed, from its stderr. Warnings may come before the error that ended it. */
export function failureIn(stderr: string): string {
  return shortened((/^error: ([\s\S]*)/m.exec(stderr)?.[1] ?? stderr).trim(), 1000);
}
